@tool
extends "driver.gd"
## Opens a profile of the o3de takes, which bakes it, and works on it.

var _last := 0
var _gaps: Array[float] = []


func _process(_delta: float) -> void:
	# The main thread's own processor time, which other programs do not lengthen.
	var now := (
		FileAccess
		. open("/proc/thread-self/schedstat", FileAccess.READ)
		. get_line()
		. get_slice(" ", 0)
		. to_int()
	)
	_gaps.append((now - _last) / 1e6)
	_last = now


func run() -> void:
	var dock: Node = motion.dock
	var clips: Node = dock.clips
	dock.make_visible()
	await frames()
	_gaps.clear()
	var began := Time.get_ticks_msec()
	dock.show_profile("res://o3de.json")
	await until(func() -> bool: return not motion.baker.is_busy(), "the bake", 300)
	await frames()
	var seconds := (Time.get_ticks_msec() - began) / 1000.0
	_gaps.sort()
	var longest := _gaps.slice(-3)
	report("baking", {"seconds": seconds, "frames": _gaps.size(), "longest ms": longest})
	report("large", [dock.profile.report.clips.size(), dock.profile.report.poses])

	_gaps.clear()
	clips.go_to("WalkStopTurn1", 10)
	await frames()
	var timeline: Control = clips.timeline
	await drag(timeline, timeline.point_of(-1, 5), timeline.point_of(-1, 30))
	await drag(timeline, timeline.point_of(0, timeline.duration), timeline.point_of(0, 60))
	report("editing", {"longest ms": _gaps.max()})
	report("large entry", clips.row.entry)
	timeline.set_view(20, 12)
	clips.seek(26)
	await until(func() -> bool: return not clips.player.is_busy(), "the preview")
	await shot("dock_mocap")
	dock.tabs.current_tab = 2
	await shot("dock_mocap_coverage")
	dock.tabs.current_tab = 3
	await shot("dock_mocap_report")
	dock.tabs.current_tab = 0
	await key(KEY_Z, true)
