extends SceneTree
## Times whole frames of several crowds of Knights, which take turns. Prints the seconds as JSON.

const SPEEDS: Array[float] = [0.0, 0.8, 0.8, 2.5]
const MODEL := "res://Knight.glb"
const DATABASE := "res://knight.mmdb"
const WARM_UP := 5
## In place of a matcher's playback: an AnimationPlayer on one clip, or no animation at all.
const ONE_CLIP := -1
const BARE := -2


## Every crowd is steered by such sticks, each of which changes every 1.5 to 3 seconds.
class Steered:
	extends Node3D

	var sticks := PackedVector3Array()
	var _random := RandomNumberGenerator.new()
	var _due: Dictionary[int, Array] = {}
	var _step := 0

	func _init(count: int) -> void:
		_random.seed = 1
		process_mode = PROCESS_MODE_DISABLED
		sticks.resize(count)
		_due[0] = range(count)

	func move_sticks() -> void:
		for i: int in _due.get(_step, []):
			var way := Vector3.BACK.rotated(Vector3.UP, _random.randf() * TAU)
			sticks[i] = way * SPEEDS[_random.randi() % SPEEDS.size()]
			_due.get_or_add(_step + _random.randi_range(90, 180), []).append(i)
		_due.erase(_step)
		_step += 1


class Instanced:
	extends Steered

	var _crowd := MotionCrowd3D.new()

	func _init(count: int, in_a_world: bool) -> void:
		super(count)
		_crowd.ground_mask = int(in_a_world)
		_crowd.avoidance_radius = 0.28 * float(in_a_world)
		_crowd.database = load(DATABASE)
		_crowd.model = load(MODEL)
		_crowd.count = count
		add_child(_crowd)

	func _physics_process(_delta: float) -> void:
		move_sticks()
		_crowd.set_velocities(sticks)


class Crowd:
	extends Steered

	var moves := true
	var models: Array[Node3D] = []
	var matchers: Array[MotionMatcherNode] = []
	var skeletons: Array[Skeleton3D] = []

	func _init(count: int, playback: int, height: float) -> void:
		super(count)
		for i in count:
			var model: Node3D = load(MODEL).instantiate()
			model.position = Vector3(i % 20, height, i / 20.0) * 2
			add_child(model)
			models.append(model)
			if playback == BARE:
				skeletons.append(model.find_child("Skeleton3D"))
				continue
			if playback == ONE_CLIP:
				var player: AnimationPlayer = model.get_node("AnimationPlayer")
				player.get_animation("Walking_B").loop_mode = Animation.LOOP_LINEAR
				player.autoplay = "Walking_B"
				continue
			var matcher := MotionMatcherNode.new()
			matcher.database = load(DATABASE)
			matcher.set("playback", playback)
			matcher.seed = i
			model.add_child(matcher)
			matchers.append(matcher)

	func _physics_process(delta: float) -> void:
		move_sticks()
		for i in models.size() if moves else 0:
			if matchers:
				matchers[i].desired_velocity = sticks[i]
				models[i].position += matchers[i].get_velocity() * delta
				models[i].rotation.y = matchers[i].get_yaw()
			else:
				models[i].position += sticks[i] * delta
				models[i].rotation.y = atan2(sticks[i].x, sticks[i].z)

	## One write to the root bone makes Godot update the whole skeleton, and all that hangs on it.
	func _process(_delta: float) -> void:
		for skeleton in skeletons:
			skeleton.set_bone_pose_position(0, Vector3.ZERO)


func _initialize() -> void:
	var numbers := OS.get_cmdline_user_args()
	var count := int(numbers[0])
	var crowds := {
		"still": Crowd.new(count, ONE_CLIP, 10),
		"peer": Crowd.new(count, ONE_CLIP, 10),
		"bare": Crowd.new(count, BARE, 10),
		"direct": Crowd.new(count, MotionMatcherNode.PLAYBACK_DIRECT, 10),
		"player": Crowd.new(count, MotionMatcherNode.PLAYBACK_ANIMATION_PLAYER, 10),
		"floor": Crowd.new(count, MotionMatcherNode.PLAYBACK_DIRECT, 0),
		"instanced": Instanced.new(int(numbers[3]), false),
		"world": Instanced.new(int(numbers[3]), true),
	}
	crowds.still.moves = false
	_add_floor()
	var seconds := {}
	for key: String in crowds:
		root.add_child(crowds[key])
		seconds[key] = []
	var clock := CpuClock.new()
	for turn in int(numbers[1]) + 1:
		for key: String in crowds:
			crowds[key].process_mode = Node.PROCESS_MODE_INHERIT
			for frame in WARM_UP + int(numbers[2]):
				var start := clock.seconds()
				await process_frame
				if turn > 0 and frame >= WARM_UP:
					seconds[key].append(clock.seconds() - start)
			crowds[key].process_mode = Node.PROCESS_MODE_DISABLED
	print("seconds: ", JSON.stringify(seconds))
	quit()


func _add_floor() -> void:
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = Vector3(400, 1, 400)
	var body := StaticBody3D.new()
	body.position.y = -0.5
	body.add_child(shape)
	root.add_child(body)
