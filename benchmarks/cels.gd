extends SceneTree
## Times whole frames with one crowd in the tree at a time. All show the same cels at the same pace,
## each character from its own moment. A steered crowd is told its state and direction in every
## frame, as a game's script would: each character changes its mind twice a second.

const FRAMES := 40
const STICKS: Array[Vector2] = [
	Vector2.RIGHT, Vector2.UP, Vector2.ZERO, Vector2.LEFT, Vector2.DOWN, Vector2.ZERO, Vector2.LEFT
]
const SIDES: Array[String] = ["right", "up", "down"]

var _graph: CelGraphResource = load("res://knight.cels.json")
var _frames := SpriteFrames.new()


class Crowd:
	extends Node2D

	const IDLES: Array[StringName] = [&"idle_right", &"idle_up", &"idle_down"]
	const RUNS: Array[StringName] = [&"run_right", &"run_up", &"run_down"]

	var is_steered := false
	var sprites: Array[AnimatedSprite2D] = []
	var nodes: Array[CelGraphNode] = []
	var _sides := PackedInt32Array()
	var _frame := 0

	func _ready() -> void:
		_sides.resize(sprites.size())
		set_process(is_steered)

	func _process(_delta: float) -> void:
		_frame += 1
		for index: int in sprites.size():
			var stick := STICKS[(_frame + index) / 30 % 7]
			if stick:
				_sides[index] = 0 if absf(stick.x) > absf(stick.y) else 1 if stick.y < 0 else 2
				sprites[index].flip_h = stick.x < 0
			sprites[index].play(RUNS[_sides[index]] if stick else IDLES[_sides[index]])
		for index: int in nodes.size():
			var stick := STICKS[(_frame + index) / 30 % 7]
			nodes[index].set_driver("facing", stick)
			nodes[index].set_driver("state", "run" if stick else "idle")


func _initialize() -> void:
	await process_frame
	_copy_animations()
	var kinds: Dictionary[String, Variant] = {
		"AnimatedSprite2D alone": null,
		"CelGraphNode on a Sprite2D": Sprite2D,
		"CelGraphNode on an AnimatedSprite2D": AnimatedSprite2D,
	}
	var arguments := OS.get_cmdline_user_args()
	var times := {}
	for case: String in ["running", "steered"]:
		var crowds: Dictionary[String, Crowd] = {}
		times[case] = {}
		for title: String in kinds:
			crowds[title] = _crowd(kinds[title], int(arguments[0]))
			crowds[title].is_steered = case == "steered"
			times[case][title] = []
		for _round: int in int(arguments[1]):
			for title: String in crowds:
				times[case][title].append(await _time(crowds[title]))
		for crowd: Crowd in crowds.values():
			crowd.free()
	print("@times ", JSON.stringify(times, "", false))
	quit()


func _time(crowd: Crowd) -> float:
	root.add_child(crowd)
	for _frame: int in 8:
		await process_frame
	var start := _microseconds()
	for _frame: int in FRAMES:
		await process_frame
	var taken := _microseconds() - start
	var first: Node = crowd.get_child(0)
	var seen := {}
	for _frame: int in 14:
		await process_frame
		seen[first.region_rect if first is Sprite2D else [first.animation, first.frame]] = true
	if seen.size() < 2 or (seen.size() != 3 and not crowd.is_steered):
		push_error("The crowd is not playing at the art's pace.")
	root.remove_child(crowd)
	return taken / FRAMES


## This thread's CPU time where Linux tells it, so that other programs do not count.
func _microseconds() -> float:
	OS.delay_usec(1)  # The kernel adds the time up when the thread sleeps.
	var file := FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ)
	return float(file.get_line().get_slice(" ", 0)) / 1000 if file else float(Time.get_ticks_usec())


func _copy_animations() -> void:
	var crowd := _crowd(AnimatedSprite2D, 1)
	var sprite: AnimatedSprite2D = crowd.get_child(0)
	for state: String in ["idle", "run"]:
		for side: String in SIDES:
			var tag := "%s_%s" % [state, side]
			_frames.add_animation(tag)
			_frames.set_animation_speed(tag, 5 if state == "idle" else 10)
			crowd.nodes[0].reset({"state": state, "facing": side})
			for _cel: int in 2 if state == "idle" else 3:
				crowd.nodes[0].resolve()
				var texture := sprite.sprite_frames.get_frame_texture(sprite.animation, sprite.frame)
				_frames.add_frame(tag, texture)
	crowd.free()


## With no `kind`, it has no CelGraphNodes.
func _crowd(kind: Variant, count: int) -> Crowd:
	var crowd := Crowd.new()
	for index: int in count:
		var sprite: Node2D = kind.new() if kind else AnimatedSprite2D.new()
		var phase := fmod(index * 0.618034, 1.0)
		crowd.add_child(sprite)
		if kind:
			var cels := CelGraphNode.new()
			cels.graph = _graph
			cels.set_drivers({"state": "run", "facing": "right"})
			sprite.add_child(cels)
			cels.tick(0)
			cels.tick(phase / 10)
			crowd.nodes.append(cels)
		else:
			sprite.sprite_frames = _frames
			sprite.play(&"run_right")
			sprite.set_frame_and_progress(0, phase)
			crowd.sprites.append(sprite)
	return crowd
