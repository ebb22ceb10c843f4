extends SceneTree
## Saves scenes and libraries in both of Godot's forms, and what its own player makes of the scenes.

const MODEL := "res://Character.glb"
const TRAP := """@tool
extends %s
static func _static_init() -> void:
	FileAccess.open("%s", FileAccess.WRITE)
"""


func _initialize() -> void:
	await process_frame
	var model: Node = load(MODEL).instantiate()
	var library := AnimationLibrary.new()
	var imported: AnimationPlayer = model.get_node("AnimationPlayer")
	for clip in imported.get_animation_list():
		library.add_animation(clip, imported.get_animation(clip).duplicate())
	model.free()
	DirAccess.make_dir_absolute("res://pack")
	for clip: String in ["Idle", "Walk"]:
		_save(library.get_animation(clip).duplicate(), "pack/" + clip, "res")
	library.set_meta("extra", _trapped(Resource.new()))
	_save(_trapped(library), "moves", "res")
	_save(_packed(_hand_keyed()), "keyed", "scn")
	ResourceSaver.save(_packed(_hand_keyed()), "res://plain.scn")
	for form: String in ["tscn", "scn"]:
		var player := _packed(_player(form))
		ResourceSaver.save(player, "res://player." + form)
		var heir: Node = load("res://player." + form).instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
		var level := Node3D.new()
		level.add_child(heir)
		heir.owner = level
		ResourceSaver.save(_packed(level), "res://level." + form)
	var played := {}
	for file: String in ["keyed.tscn", "player.tscn"]:
		played[file] = _play(load("res://" + file).instantiate())
	FileAccess.open("res://played.json", FileAccess.WRITE).store_string(JSON.stringify(played))
	quit()


func _save(resource: Resource, stem: String, binary: String) -> void:
	ResourceSaver.save(resource, "res://%s.t%s" % [stem, binary])
	ResourceSaver.save(resource, "res://%s.%s" % [stem, binary], ResourceSaver.FLAG_COMPRESS)


func _trapped(object: Object) -> Object:
	var script := GDScript.new()
	script.source_code = TRAP % [object.get_class(), ProjectSettings.globalize_path("res://ran")]
	script.reload()
	object.set_script(script)
	return object


func _packed(top: Node) -> PackedScene:
	var scene := PackedScene.new()
	scene.pack(top)
	top.free()
	return scene


func _add(parent: Node, child: Node, name: String) -> Node:
	child.name = name
	parent.add_child(child)
	child.owner = parent.owner if parent.owner else parent
	return child


## A body round an imported model, whose player is given a library from another file.
func _player(form: String) -> Node:
	var body := _trapped(CharacterBody3D.new()) as Node
	var scene: PackedScene = load(MODEL)
	var model := _add(body, scene.instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE), "Model")
	body.set_editable_instance(model, true)
	model.scale = Vector3.ONE * 1.5
	var library := load("res://moves." + form.replace("scn", "res"))
	model.get_node("AnimationPlayer").add_animation_library("more", library)
	return body


func _hand_keyed() -> Node:
	var top := Node3D.new()
	var rig := _add(top, Node3D.new(), "Rig")
	rig.transform = Transform3D(Basis(Vector3.UP, 0.5).scaled(Vector3.ONE * 2), Vector3(0, 1, 0))
	var skeleton: Skeleton3D = _add(rig, _trapped(Skeleton3D.new()), "Bones")
	skeleton.unique_name_in_owner = true
	skeleton.motion_scale = 0.5
	for name: String in ['tip "é"', "top", "middle"]:
		var bone := skeleton.add_bone(name)
		skeleton.set_bone_rest(bone, Transform3D(Basis(Vector3.RIGHT, bone), Vector3(0, 1, bone)))
	skeleton.set_bone_parent(0, 2)
	skeleton.set_bone_parent(2, 1)
	skeleton.reset_bone_poses()
	var library := AnimationLibrary.new()
	seed(1)
	for shape in 3:
		for loops: bool in [false, true]:
			library.add_animation("shape%d_%s" % [shape, loops], _random(shape, loops, [1.0]))
	library.add_animation("eased", _random(1, true, [2.0, 0.5, -2.0]))
	var compressed := Animation.new()
	compressed.length = 6.0
	for kind: int in [Animation.TYPE_POSITION_3D, Animation.TYPE_ROTATION_3D]:
		var track := compressed.add_track(kind)
		compressed.track_set_path(track, "%Bones:top")
		for frame in 181:
			var at := Vector3(sin(frame / 9.0), cos(frame / 14.0), sin(frame / 31.0))
			var turns := kind == Animation.TYPE_ROTATION_3D
			compressed.track_insert_key(track, frame / 30.0, Quaternion.from_euler(at) if turns else at)
	compressed.compress(1024)
	library.add_animation("compressed", compressed)
	_add(top, AnimationPlayer.new(), "Player").add_animation_library("", library)
	return top


func _random(shape: int, loops: bool, easings: Array) -> Animation:
	var animation := _trapped(Animation.new()) as Animation
	animation.loop_mode = Animation.LOOP_LINEAR if loops else Animation.LOOP_NONE
	for path: String in ["%Bones:top", "Rig/Bones:middle", "Rig"]:
		for kind: int in [Animation.TYPE_POSITION_3D, Animation.TYPE_ROTATION_3D]:
			var track := animation.add_track(kind)
			animation.track_set_path(track, path)
			animation.track_set_interpolation_type(track, shape)
			for time: float in [0.11, 0.31, 0.62, 0.83, 1.4]:
				var at := Vector3(randf(), randf(), randf())
				var turns := kind == Animation.TYPE_ROTATION_3D
				var value: Variant = Quaternion.from_euler(at) if turns else at
				animation.track_insert_key(track, time, value, easings.pick_random())
	var call := animation.add_track(Animation.TYPE_METHOD)
	animation.track_set_path(call, ".")
	animation.track_insert_key(call, 0.5, {"method": &"get_class", "args": []})
	return animation


func _play(scene: Node) -> Dictionary:
	root.add_child(scene)
	var skeleton: Skeleton3D = scene.find_children("*", "Skeleton3D", true, false)[0]
	var player: AnimationPlayer = scene.find_children("*", "AnimationPlayer", true, false)[0]
	var start: Transform3D = skeleton.get_parent().transform
	var result := {"rest": {}, "clips": {}}
	for clip in player.get_animation_list():
		var length := player.get_animation(clip).length
		var frames := []
		skeleton.reset_bone_poses()
		skeleton.get_parent().transform = start
		player.play(clip, 0.0)
		for part in 10:
			var time := floorf(length * part * 3) / 30.0
			var positions := {}
			player.seek(time, true)
			for bone in skeleton.get_bone_count():
				var at := skeleton.global_transform * skeleton.get_bone_global_pose(bone).origin
				positions[skeleton.get_bone_name(bone)] = [at.x, at.y, at.z]
			frames.append({"time": time, "positions": positions})
			result.rest = positions
		result.clips[clip] = {"length": length, "frames": frames}
	scene.free()
	return result
