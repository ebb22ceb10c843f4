@tool
extends RefCounted
## The edited scene's paths that change when a model goes into a new body.

## What could be a path in a script: a string, or what follows a $. Group 1 is there if it
## starts from some other node.
const IN_SCRIPTS := r"""(\.\w+_node\w*\(\^?)?(?|"([^"\n]+)"|'([^'\n]+)'|\$([\w/%]+)|#.*)"""

## What holds a path that cannot be changed from this scene. The model must then stay where it is.
var obstacle := ""
## For each path that changes, [setter, its first argument, value before, value after].
var changes: Array[Array] = []
var _root := EditorInterface.get_edited_scene_root()
var _model: Node3D
var _body_name: String
## What each track and property becomes, since two nodes may share a resource.
var _decided := {}
var _in_scripts := RegEx.create_from_string(IN_SCRIPTS)


func _init(model: Node3D, body_name: String) -> void:
	_model = model
	_body_name = body_name
	for node: Node in [_root] + _root.find_children("*", "", true, false):
		var saved := node == _root or node.owner == _root
		saved = saved or (node.owner and _root.is_editable_instance(node.owner))
		_follow_properties(node, node, saved, [])
		_follow_script(node)
		if node is AnimationMixer:
			_follow_tracks(node)
	if _is_inherited():
		obstacle = "the scene that this one inherits"


func _follow_properties(object: Object, from: Node, saved: bool, above: Array) -> void:
	for property in object.get_property_list():
		var kinds := [TYPE_NODE_PATH, TYPE_ARRAY, TYPE_DICTIONARY, TYPE_OBJECT, TYPE_NIL]
		if not property.usage & PROPERTY_USAGE_STORAGE or property.type not in kinds:
			continue
		var old: Variant = object.get(property.name)
		if object is AnimationNode and property.name == "filters":
			old = old.map(func(track: String) -> NodePath: return NodePath(track))
		var new: Variant = _followed(old, _start(object, property.name, from), above + [object])
		_decide(object, property.name, old, new, saved)


## A few properties do not start from the node that has them.
func _start(object: Object, property: String, node: Node) -> Node:
	if object is AnimationMixer and property in ["root_motion_track", "tree_root"]:
		return node.get_node_or_null(object.root_node)
	if object.is_class("MultiplayerSynchronizer") and property == "replication_config":
		return node.get_node_or_null(object.root_path)
	return node


func _followed(value: Variant, from: Node, above: Array) -> Variant:
	match typeof(value):
		TYPE_NODE_PATH:
			return _moved(value, from)
		TYPE_ARRAY, TYPE_DICTIONARY:
			var copy: Variant = value.duplicate()
			for key: Variant in value.keys() if value is Dictionary else range(value.size()):
				var item: Variant = _followed(value[key], from, above)
				if not is_same(item, value[key]) and item != value[key]:
					copy[key] = item
			return copy
		TYPE_OBJECT when is_instance_valid(value) and value is Resource and value not in above:
			# Godot has no way to change a replicated property's path.
			if value.is_class("SceneReplicationConfig"):
				var paths: Array = value.get_properties()
				_decide(value, "properties", paths, _followed(paths, from, above), false)
			elif value is AnimationNode or value.get_script():
				_follow_properties(value, from, _is_in_this_scene(value), above)
	return value


func _follow_tracks(mixer: AnimationMixer) -> void:
	var from := mixer.get_node_or_null(mixer.root_node)
	for clip in mixer.get_animation_list():
		var animation := mixer.get_animation(clip)
		for track in animation.get_track_count():
			var old := animation.track_get_path(track)
			var places := animation.track_get_type(track) == Animation.TYPE_POSITION_3D
			_decide(animation, track, old, _moved(old, from, places), _is_in_this_scene(animation))


func _follow_script(node: Node) -> void:
	var script: Script = node.get_script()
	while script:
		for found in _in_scripts.search_all(script.source_code):
			var text := found.get_string(2).get_slice(":", 0)
			for from: Node in [node, _root, _model.get_parent()] if found.get_string(1) else [node]:
				if _moved(text, from) != NodePath(text):
					obstacle = script.resource_path
		script = script.get_base_script()


## `key` is a property's name or a track's number.
func _decide(object: Object, key: Variant, old: Variant, new: Variant, saved: bool) -> void:
	var differs: bool = not is_same(old, new) and old != new
	var earlier: Array = _decided.get_or_add([object, key], [])
	if earlier:
		saved = earlier[0] == new if differs or earlier[1] else true
	else:
		earlier.append_array([new, differs])
		if differs:
			changes.append([object.track_set_path if key is int else object.set, key, old, new])
		saved = saved or not differs
	if not saved:
		var file: String = object.resource_path if object is Resource else ""
		obstacle = file if file else "a %s" % object.get_class()
		if object is Node:
			obstacle = _root.get_path_to(object)


## The same walk through the tree, with a step through the body. A position becomes the body's.
func _moved(path: NodePath, from: Node, is_a_position := false) -> NodePath:
	if path.is_empty():
		return path
	var names := Array(String(path.get_concatenated_names()).split("/", false))
	var steps := []
	var here := from
	if path.is_absolute():
		here = _root if names.slice(0, 2) == ["root", String(_root.name)] else null
		steps = names.slice(0, 2)
	for step: String in names.slice(steps.size()):
		if here == _model and step == "..":
			steps.append("..")
		elif here == _model.get_parent() and step == _model.name:
			steps.append(_body_name)
		steps.append(step)
		here = here.get_node_or_null(step) if here else null
	var property := String(path.get_subname(0)) if path.get_subname_count() else ""
	if here == _model and property == "transform":
		obstacle = "an animation of its transform"
	is_a_position = property in ["position", "global_position"] if property else is_a_position
	if here == _model and is_a_position:
		steps = steps.slice(0, -1) if steps and steps[-1] == _model.name else steps + [".."]
	if steps == names:
		return path
	var tail := ":" + path.get_concatenated_subnames() if property else ""
	return NodePath(("/" if path.is_absolute() else "") + "/".join(steps) + tail)


## Any other is imported, or may serve other scenes too.
func _is_in_this_scene(resource: Resource) -> bool:
	var path := resource.resource_path
	return path.is_empty() or path.begins_with(_root.scene_file_path + "::")


func _is_inherited() -> bool:
	var scene := PackedScene.new()
	scene.pack(_root)
	var wanted := NodePath("./%s" % _root.get_path_to(_model))
	while scene.get_state().get_node_count() and scene.get_state().get_node_instance(0):
		scene = scene.get_state().get_node_instance(0)
		for index in scene.get_state().get_node_count():
			if scene.get_state().get_node_path(index) == wanted:
				return true
	return false
