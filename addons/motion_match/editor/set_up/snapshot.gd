@tool
extends RefCounted
## A character's skeleton and animations as the scene has them, after import settings, bone maps
## and edits. motion_match.project.editor.snapshot turns what `save` writes into GLB files.

const Snapshot := preload("snapshot.gd")
const Character := preload("character.gd")
const Flesh := preload("flesh.gd")
const RECORD := "snapshot/snapshot.json"
## Clips for Godot's humanoid profile travel by this bone, though a model may lack it.
const ROOT := "Root"
const SAMPLE_RATE := 30.0
const KINDS := {
	Animation.TYPE_POSITION_3D: "position",
	Animation.TYPE_ROTATION_3D: "rotation",
	Animation.TYPE_SCALE_3D: "scale",
}

var fingerprint: String
var _header := {"bones": [], "libraries": []}
var _keys := PackedFloat32Array()
var _character: Character
## The number in `_header.bones` of each node between the model and the skeleton, and of each bone.
var _numbers := {}


## A new snapshot, if the one in `folder` was taken of this scene and no longer matches it.
static func if_changed(character: Character, folder: String) -> Snapshot:
	var record := record_in(folder)
	if not record:
		return null
	var owner: String = record.get("scene", "")
	var orphaned := not FileAccess.file_exists(owner)
	if owner != _scene_path() and not orphaned:
		return null
	var snapshot := Snapshot.new(character)
	if snapshot.fingerprint == record.get("fingerprint"):
		return snapshot if owner != _scene_path() else null
	# Of the scenes that may share a database, only its own may change what it is baked from.
	return snapshot if owner == _scene_path() or owner.is_empty() else null


static func record_in(folder: String) -> Dictionary:
	var json := JSON.new()
	var path := folder.path_join(RECORD)
	if not FileAccess.file_exists(path) or json.parse(FileAccess.get_file_as_string(path)) != OK:
		return {}
	return json.data if json.data is Dictionary else {}


static func _scene_path() -> String:
	return EditorInterface.get_edited_scene_root().scene_file_path


func _init(character: Character = null) -> void:
	if not character:
		return
	_character = character
	_add_bones()
	_add_libraries()
	_header.has_mesh = not (
		character.model.find_children("*", "MeshInstance3D", true, false).is_empty()
	)
	if character.skeleton is Skeleton3D and character.skeleton.motion_scale != 1.0:
		_header.motion_scale = character.skeleton.motion_scale
	fingerprint = JSON.stringify([_header, hash(_keys)]).md5_text()


## The default library's file is called `name`.
func save(path: String, name: String) -> void:
	_header.name = name
	_header.flesh = Flesh.points(_character.skeleton, _numbers)
	_header.record = {"scene": _scene_path(), "fingerprint": fingerprint, "name": name}
	var file := FileAccess.open(path, FileAccess.WRITE)
	if file:
		file.store_line(JSON.stringify(_header, "", false, true))
		file.store_buffer(_keys.to_byte_array())


func _add_bones() -> void:
	var skeleton := _character.skeleton
	var between: Array[Node] = []
	var node: Node = skeleton
	while node != _character.model:
		between.push_front(node)
		node = node.get_parent()
	# The model's place and heading are the game's, but its size is the character's.
	var size := Basis.from_scale(_character.model.scale.snappedf(1e-5))
	var parent := _add_bone("(model)", -1, Transform3D(size), false)
	for above in between.filter(func(each: Node) -> bool: return each is Node3D):
		parent = _add_bone("(node %d)" % parent, parent, above.transform, false)
		_numbers[above] = parent
	for piece: Node3D in _character.pieces():
		var above: int = _numbers.get(piece.get_parent(), parent)
		_numbers[piece] = _add_bone(piece.name, above, piece.transform, true)
	if skeleton is Skeleton3D:
		_add_joints(skeleton, parent)


func _add_joints(skeleton: Skeleton3D, parent: int) -> void:
	if skeleton.find_bone(ROOT) < 0 and _has_root_tracks():
		parent = _add_bone("(root)", parent, Transform3D(), false)
		_numbers[ROOT] = parent
	var waiting := Array(skeleton.get_parentless_bones())
	while waiting:
		var bone: int = waiting.pop_front()
		var name := skeleton.get_bone_name(bone)
		var above: int = _numbers.get(skeleton.get_bone_parent(bone), parent)
		_numbers[bone] = _add_bone(name, above, skeleton.get_bone_rest(bone), true)
		waiting = Array(skeleton.get_bone_children(bone)) + waiting


func _has_root_tracks() -> bool:
	var player := _character.player
	for clip in player.get_animation_list() if player else PackedStringArray():
		var animation := player.get_animation(clip)
		for track in animation.get_track_count():
			if animation.track_get_path(track).get_concatenated_subnames() == ROOT:
				return true
	return false


func _add_bone(name: String, parent: int, rest: Transform3D, joint: bool) -> int:
	var at := rest.origin
	var size := rest.basis.get_scale()
	var turn := rest.basis.get_rotation_quaternion() if rest.basis.determinant() else Quaternion()
	var numbers := [at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w, size.x, size.y, size.z]
	_header.bones.append({"name": name, "parent": parent, "rest": numbers, "joint": joint})
	return _header.bones.size() - 1


func _add_libraries() -> void:
	var player := _character.player
	_header.libraries.append({"name": "", "clips": []})
	for name: StringName in player.get_animation_library_list() if player else []:
		var library := player.get_animation_library(name)
		var clips := []
		var names := Array(library.get_animation_list()).map(str)
		names.sort()
		for clip: String in names:
			var animation := library.get_animation(clip)
			var tracks := _tracks(animation) if clip != "RESET" else []
			var loops := animation.loop_mode == Animation.LOOP_LINEAR
			if tracks:
				clips.append(
					{"name": clip, "length": animation.length, "loops": loops, "tracks": tracks}
				)
		if name.is_empty():
			_header.libraries[0].clips = clips
		elif clips:
			_header.libraries.append({"name": String(name), "clips": clips})


func _tracks(animation: Animation) -> Array:
	var start := _character.player.get_node(_character.player.root_node)
	var tracks := {}
	for track in animation.get_track_count():
		var kind := animation.track_get_type(track)
		if not KINDS.has(kind) or not animation.track_is_enabled(track):
			continue
		var path := animation.track_get_path(track)
		var target: Variant = start.get_node_or_null(path)
		if target is Skeleton3D and target == _character.skeleton and path.get_subname_count():
			target = _character.skeleton.find_bone(path.get_subname(0))
			if target < 0 and path.get_subname(0) == ROOT:
				target = ROOT
		if not _numbers.has(target) or not animation.track_get_key_count(track):
			continue
		var keys := _track_keys(animation, track)
		var steps := (
			animation.track_get_interpolation_type(track) == Animation.INTERPOLATION_NEAREST
		)
		var scaled: bool = target is not Node and kind == Animation.TYPE_POSITION_3D
		var unit: float = _character.skeleton.motion_scale if scaled else 1.0
		tracks[[target, kind]] = [_numbers[target], kind, _keys.size(), keys.size(), steps, unit]
		_keys.append_array(keys)
	return tracks.values()


## A time, a transition and a value for each key. What is not plainly linear is sampled.
func _track_keys(animation: Animation, track: int) -> PackedFloat32Array:
	var frames := maxi(ceili(animation.length * SAMPLE_RATE - 0.01), 1)
	var plain := (
		animation.track_is_imported(track) or animation.track_get_key_count(track) >= frames
	)
	var linear := animation.track_get_interpolation_type(track) <= Animation.INTERPOLATION_LINEAR
	if plain and linear and not animation.track_is_compressed(track):
		return animation.get("tracks/%d/keys" % track)
	var keys := PackedFloat32Array()
	var sampler: String = KINDS[animation.track_get_type(track)] + "_track_interpolate"
	for frame in frames + 1:
		var time := animation.length * frame / frames
		var value: Variant = animation.call(sampler, track, time)
		keys.append_array([time, 1.0, value.x, value.y, value.z])
		if value is Quaternion:
			keys.append(value.w)
	return keys
