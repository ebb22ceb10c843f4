extends SceneTree
## Times whole frames with one crowd in the tree at a time. Every character shows the same eight
## textures at 15 a second, each from its own moment in the cycle.

const FRAMES := 40

var _graph: CelGraphResource = load("res://characters.cels.json")
var _run := SpriteFrames.new()


func _initialize() -> void:
	await process_frame
	_copy_run_cycle()
	var makers: Dictionary[String, Callable] = {
		"playing AnimatedSprite2D": _playing,
		"CelGraphNode on a Sprite2D": _driven.bind(Sprite2D),
		"CelGraphNode on an AnimatedSprite2D": _driven.bind(AnimatedSprite2D),
	}
	var arguments := OS.get_cmdline_user_args()
	var crowds: Dictionary[String, Node] = {}
	var times: Dictionary[String, Array] = {}
	for title: String in makers:
		crowds[title] = Node2D.new()
		times[title] = []
		for index: int in int(arguments[0]):
			crowds[title].add_child(makers[title].call(index))
	for _round: int in int(arguments[1]):
		for title: String in crowds:
			times[title].append(await _time(crowds[title]))
	print("@times ", JSON.stringify(times, "", false))
	for crowd: Node in crowds.values():
		crowd.free()
	quit()


func _time(crowd: Node) -> float:
	root.add_child(crowd)
	for _frame: int in 8:
		await process_frame
	var start := _microseconds()
	for _frame: int in FRAMES:
		await process_frame
	var taken := _microseconds() - start
	var first: Node = crowd.get_child(0)
	var seen := {}
	for _frame: int in 9:
		await process_frame
		seen[first.region_rect if first is Sprite2D else first.frame] = true
	if seen.size() != 3:
		push_error("The crowd is not playing at 15 frames a second.")
	root.remove_child(crowd)
	return taken / FRAMES


## This thread's CPU time where Linux tells it, so that other programs do not count.
func _microseconds() -> float:
	OS.delay_usec(1)  # The kernel adds the time up when the thread sleeps.
	var file := FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ)
	return float(file.get_line().get_slice(" ", 0)) / 1000 if file else float(Time.get_ticks_usec())


func _copy_run_cycle() -> void:
	var sprite := _driven(0, AnimatedSprite2D)
	for _frame: int in 8:
		sprite.get_child(0).resolve()
		_run.add_frame(&"default", sprite.sprite_frames.get_frame_texture(&"default", sprite.frame))
	_run.set_animation_speed(&"default", 15)
	sprite.free()


func _phase(index: int) -> float:
	return fmod(index * 0.618034, 1.0)


func _playing(index: int) -> Node2D:
	var sprite := AnimatedSprite2D.new()
	sprite.sprite_frames = _run
	sprite.play()
	sprite.set_frame_and_progress(index % 8, _phase(index))
	return sprite


func _driven(index: int, kind: Variant) -> Node2D:
	var sprite: Node2D = kind.new()
	var cels := CelGraphNode.new()
	cels.graph = _graph
	cels.set_drivers({"running": 1, "frame": index % 8})
	sprite.add_child(cels)
	cels.tick(0)
	cels.tick(_phase(index) / 15)
	return sprite
