extends Node3D
## What the playground shows. Each act sets out its props and plays once.

signal ended

const Block := preload("res://lab/block.gd")
const Figure := preload("res://playground/figure.gd")
const Ragdoll := preload("res://playground/ragdoll.gd")
const TITLES: Dictionary[String, String] = {
	"climb": "Vault and mantle",
	"aim": "Aim and hold",
	"handshake": "A paired move",
	"get_up": "Get up",
	"cutscene": "Into a cutscene",
	"tree": "In an AnimationTree",
	"wall": "See a wall",
	"avoid": "Avoid others",
	"remote": "Another player",
	"planet": "A small planet",
}

## The camera follows it.
var hero := Figure.new()

var _clock := Timer.new()


func _init() -> void:
	_clock.process_callback = Timer.TIMER_PROCESS_PHYSICS
	_clock.one_shot = true
	add_child(_clock)
	add_child(hero)


func _process(_delta: float) -> void:
	if _clock.is_stopped():
		ended.emit()


func climb() -> void:
	_block(Vector3(2, 0.9, 0.3), Vector3(0, 0.45, 2.5))
	_block(Vector3(2, 1.0, 5), Vector3(0, 0.5, 8))
	_block(Vector3(2, 1.7, 3), Vector3(0, 1.85, 9))
	hero.ledges.reach = 0.8
	while hero.position.y < 2.5 or hero.matcher.get_action():
		hero.stick = Vector3(0, 0, 1.4)
		if not hero.matcher.get_action():
			hero.ledges.climb()
		await _wait(0.05)
	await _walk(Vector3.ZERO, 1.5)


func aim() -> void:
	var hand := BoneAttachment3D.new()
	hand.bone_name = "RightHand"
	hero.skeleton.add_child(hand)
	await _wait(0.1)
	hero.matcher.play_action("aim")
	await _wait(0.5)
	var rifle := MeshInstance3D.new()
	rifle.mesh = BoxMesh.new()
	rifle.mesh.set("size", Vector3(0.04, 0.06, 0.8))
	var grip := Marker3D.new()
	hand.add_child(rifle)
	rifle.add_child(grip)
	rifle.global_transform = Transform3D(Basis(), hand.global_position + Vector3(0, 0.03, 0.2))
	grip.position = Vector3(0.02, -0.05, 0)
	hero.matcher.hold_hand("left", grip)
	for step in 120:
		hero.matcher.aim_direction = Vector3(1.5 * sin(step * 0.1), 0.6 * sin(step * 0.17), 1)
		if step == 70:
			hero.matcher.play_action("hit", Vector3.BACK)
		await _walk(Vector3(0, 0, 1.2), 0.05)


func handshake() -> void:
	var other := _figure(Vector3(1.2, 0, 2.6))
	other.rotation.y = -1.5
	await _walk(Vector3(0, 0, 1.4), 1.2)
	hero.stick = Vector3.ZERO
	hero.matcher.play_pair("handshake", other.matcher)
	await _wait(3)


func get_up() -> void:
	var ragdoll := Ragdoll.new()
	hero.skeleton.add_child(ragdoll)
	for push: float in [3, -3]:
		await _wait(0.6)
		hero.walks = false
		hero.matcher.active = false
		ragdoll.fall(hero.basis.z * push)
		await _wait(2)
		hero.global_transform = hero.matcher.get_lying_transform("get_up")
		hero.reset_physics_interpolation()
		ragdoll.physical_bones_stop_simulation()
		hero.matcher.active = true
		hero.matcher.play_action("get_up")
		hero.walks = true
		await _wait(2.2)


func cutscene() -> void:
	await _walk(Vector3(0, 0, 1.4), 1.5)
	hero.stick = Vector3.ZERO
	hero.matcher.fade_time = 0.5
	hero.matcher.active = false
	hero.player.play("Wave")
	await _wait(2)
	hero.matcher.active = true
	await _walk(Vector3(0, 0, 1.4), 1.5)


func tree() -> void:
	var graph := AnimationNodeBlendTree.new()
	var wave := AnimationNodeAnimation.new()
	wave.animation = "Wave"
	graph.add_node("walk", ClassDB.instantiate("MotionMatchAnimationNode"))
	graph.add_node("wave", wave)
	graph.add_node("shot", AnimationNodeOneShot.new())
	graph.get_node("shot").set("fadein_time", 0.3)
	graph.get_node("shot").set("fadeout_time", 0.3)
	graph.connect_node("shot", 0, "walk")
	graph.connect_node("shot", 1, "wave")
	graph.connect_node("output", 0, "shot")
	var mixer := AnimationTree.new()
	mixer.tree_root = graph
	hero.model.add_child(mixer)
	mixer.anim_player = mixer.get_path_to(hero.player)
	await _walk(Vector3(0, 0, 3), 2)
	await _walk(Vector3.ZERO, 0.5)
	mixer.set("parameters/shot/request", AnimationNodeOneShot.ONE_SHOT_REQUEST_FIRE)
	await _wait(3)


func wall() -> void:
	_block(Vector3(8, 2, 0.4), Vector3(2, 1, 7))
	hero.matcher.sees_obstacles = true
	await _walk(Vector3(0, 0, 4), 3.5)
	await _walk(Vector3(2, 0, 2), 2)


func avoid() -> void:
	var region := NavigationRegion3D.new()
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.vertices = [
		Vector3(-9, 0, -9), Vector3(9, 0, -9), Vector3(9, 0, 9), Vector3(-9, 0, 9)
	]
	region.navigation_mesh.add_polygon([0, 1, 2, 3])
	add_child(region)
	for figure: Figure in [hero, _figure(Vector3(0.4, 0, 6)), _figure(Vector3(4.5, 0, 3.2))]:
		var agent := NavigationAgent3D.new()
		agent.avoidance_enabled = true
		figure.add_child(agent)
		figure.matcher.navigation_agent = agent
		agent.target_position = Vector3(0, 0, 6) - figure.position
	await _wait(7)


## The second figure is told of the first ten times a second, late, and not every time.
func remote() -> void:
	var twin := _figure(Vector3.ZERO)
	var post: Array[PackedByteArray] = []
	for step in 70:
		hero.stick = Vector3(0, 0, 1.4 if step < 25 else 3.5).rotated(Vector3.UP, step * 0.06)
		hero.stick *= float(step < 50)
		if step == 55:
			hero.matcher.play_action("attack")
		post.append(hero.matcher.sync_state)
		if step > 2 and step % 7:
			twin.matcher.sync_state = post[step - 3]
		await _wait(0.1)


func planet() -> void:
	var ball := StaticBody3D.new()
	var collider := CollisionShape3D.new()
	var looks := MeshInstance3D.new()
	collider.shape = SphereShape3D.new()
	collider.shape.set("radius", 2.0)
	looks.mesh = SphereMesh.new()
	looks.scale *= 4
	ball.add_child(collider)
	ball.add_child(looks)
	ball.position.y = 4.2
	add_child(ball)
	hero.position.y = 6.2
	for step in 540:
		hero.up_direction = ball.position.direction_to(hero.position)
		await _walk(1.4 * Vector3.RIGHT.cross(hero.up_direction), 0.016)


func _walk(stick: Vector3, seconds: float) -> Signal:
	hero.stick = stick
	return _wait(seconds)


## Not a coroutine: Godot leaks one that is awaiting another when its node is freed.
func _wait(seconds: float) -> Signal:
	_clock.start(seconds)
	return _clock.timeout


func _figure(at: Vector3) -> Figure:
	var figure := Figure.new()
	figure.position = at
	add_child(figure)
	return figure


func _block(size: Vector3, at: Vector3) -> void:
	var paint := StandardMaterial3D.new()
	paint.albedo_color = Color(0.25, 0.48, 0.55)
	var block := Block.new()
	block.size = size
	block.position = at
	block.material = paint
	add_child(block)
