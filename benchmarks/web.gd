extends Node3D
## Times a frame of walking mannequins, of each kind in turn.

const COUNT := 200
const KINDS: Array[String] = ["tree", "direct", "player", "crowd"]
const VELOCITY := Vector3(0, 0, 1.6)

var _database: MotionDatabase = load("res://man.mmdb")
var _model: PackedScene = load("res://man.glb")
var _began := 0
var _spent: Array[int] = []
var _moves: Array[Callable] = []


func _ready() -> void:
	RenderingServer.render_loop_enabled = false
	get_tree().physics_frame.connect(_begin_frame)
	var frames := 5 if "quick" in OS.get_cmdline_user_args() else 120
	var times := {}
	for kind in KINDS:
		var group := Node3D.new()
		add_child(group)
		if kind == "crowd":
			_add_crowd(group)
		for index in 0 if kind == "crowd" else COUNT:
			_add_character(group, kind, index)
		for frame in 2 * frames:
			await get_tree().process_frame
		var last := _spent.slice(-frames)
		last.sort()
		times[kind] = last[frames >> 1] / float(COUNT)
		_moves.clear()
		group.free()
	for kernel: String in ["wasm", "portable", "wasm"]:  # The first warms up.
		times[kernel] = ClassDB.instantiate("Kernels").microseconds(_database, kernel)
	print("@report ", JSON.stringify(["microseconds", times], "", false))


func _physics_process(_delta: float) -> void:
	for move in _moves:
		move.call()


## A timer's signal comes after the nodes have been processed and the skeletons updated.
func _begin_frame() -> void:
	_began = Time.get_ticks_usec()
	await get_tree().create_timer(0).timeout
	_spent.append(Time.get_ticks_usec() - _began)


func _add_character(group: Node3D, kind: String, index: int) -> void:
	var body := Node3D.new()
	var model: Node3D = _model.instantiate()
	body.position.x = index
	body.add_child(model)
	if kind == "tree":
		var space := AnimationNodeBlendSpace1D.new()
		var speeds := {"Idle": 0.0, "Walk": 0.35, "Run": 1.0}
		for clip: String in speeds:
			var node := AnimationNodeAnimation.new()
			node.animation = clip
			space.add_blend_point(node, speeds[clip])
			model.get_node("AnimationPlayer").get_animation(clip).loop_mode = Animation.LOOP_LINEAR
		var tree := AnimationTree.new()
		tree.tree_root = space
		tree.anim_player = "../AnimationPlayer"
		model.add_child(tree)
		tree.set("parameters/blend_position", 0.4)
		_moves.append(func() -> void: body.position += VELOCITY / 60)
	else:
		var matcher := MotionMatcherNode.new()
		matcher.database = _database
		matcher.playback = int(kind == "direct")
		matcher.desired_velocity = VELOCITY
		body.add_child(matcher)
		_moves.append(func() -> void: body.position += matcher.get_velocity() / 60)
	group.add_child(body)


func _add_crowd(group: Node3D) -> void:
	var crowd := MotionCrowd3D.new()
	crowd.database = _database
	crowd.model = _model
	crowd.count = COUNT
	group.add_child(crowd)
	var velocities := PackedVector3Array()
	velocities.resize(COUNT)
	velocities.fill(VELOCITY)
	crowd.set_velocities(velocities)
