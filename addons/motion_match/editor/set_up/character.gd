@tool
extends RefCounted
## The nodes of one character in the edited scene.

const Character := preload("character.gd")
## What exporters call any model's root.
const NAMELESS := "(?i)^(root[ _]?(scene|node)?|(aux|sketchfab)?_?scene|node(3d)?)\\d*$"

## A Skeleton3D. For a model that has none, the node that its animated pieces are under.
var skeleton: Node3D
## What turns to face the way of travel: the imported scene, as a rule.
var model: Node3D
## Null if the character has none yet.
var body: CharacterBody3D
var player: AnimationPlayer


## The character that `node` is, or is a part of. Null if it holds none, or several.
static func around(node: Node) -> Character:
	var root := EditorInterface.get_edited_scene_root()
	if not root or not (node == root or root.is_ancestor_of(node)):
		return null
	var found := _skeletons_in(node)
	while found.is_empty() and node != root and _is_a_part(node):
		node = node.get_parent()
		found = _skeletons_in(node)
	if found.is_empty():
		return null
	var character := _of_skeleton(found[0])
	var top := character.top()
	var alone := found.all(func(other: Node3D) -> bool: return top.is_ancestor_of(other))
	return character if alone or found.size() == 1 else null


static func of_matcher(matcher: Node) -> Character:
	var root := EditorInterface.get_edited_scene_root()
	if not matcher.is_class("MotionMatcherNode") or matcher.owner != root:
		return null
	var found := _skeletons_in(matcher.skeleton if matcher.skeleton else matcher.get_parent())
	if found.is_empty():
		return null
	var character := _of_skeleton(found[0])
	if matcher.animation_player:
		character.player = matcher.animation_player
	return character


## The edited scene's nodes that play a database.
static func database_users() -> Array[Node]:
	var users: Array[Node] = []
	var root := EditorInterface.get_edited_scene_root()
	for kind: String in ["MotionMatcherNode", "MotionCrowd3D"] if root else []:
		users.append_array(root.find_children("*", kind, true, false))
		if root.is_class(kind):
			users.append(root)
	return users


static func databases_of(user: Node) -> Array[String]:
	var paths: Array[String] = []
	var contexts: Variant = user.get("context_databases")
	for database: Variant in [user.get("database")] + (contexts.values() if contexts else []):
		if database is Resource and database.resource_path.ends_with(".mmdb"):
			paths.append(database.resource_path)
	return paths


static func _is_a_part(node: Node) -> bool:
	var parent := node.get_parent()
	var root := EditorInterface.get_edited_scene_root()
	return parent != root or parent is CharacterBody3D or node is AnimationPlayer


## Shallowest first, so that a character's own comes before that of something that it holds.
static func _skeletons_in(node: Node) -> Array[Node]:
	if node is Skeleton3D:
		return [node]
	var found := node.find_children("*", "Skeleton3D", true, false)
	if found.is_empty():
		for each: AnimationPlayer in node.find_children("*", "AnimationPlayer", true, false):
			var start := each.get_node_or_null(each.root_node)
			if start is Node3D and _moved_nodes(each).size() > 1:
				found.append(start)
	found.sort_custom(
		func(a: Node, b: Node) -> bool:
			return a.get_path().get_name_count() < b.get_path().get_name_count()
	)
	return found


static func _moved_nodes(mover: AnimationPlayer) -> Array:
	var start := mover.get_node_or_null(mover.root_node)
	var moved := {}
	for clip in mover.get_animation_list() if start else PackedStringArray():
		var animation := mover.get_animation(clip)
		for track in animation.get_track_count():
			var kind := animation.track_get_type(track)
			if kind in [Animation.TYPE_POSITION_3D, Animation.TYPE_ROTATION_3D]:
				moved[start.get_node_or_null(animation.track_get_path(track))] = true
	return moved.keys().filter(func(node: Node) -> bool: return node is Node3D)


static func _of_skeleton(found: Node3D) -> Character:
	var character := Character.new()
	var root := EditorInterface.get_edited_scene_root()
	character.skeleton = found
	var above: Array[Node] = [found]
	while above[-1] != root:
		above.append(above[-1].get_parent())
	var model_found := false
	for index in above.size():
		var node := above[index]
		if node is CharacterBody3D and node != found:
			character.body = node
			character.model = above[index - 1] as Node3D
		if not character.player:
			character.player = character._player_under(node)
		if character.body:
			break
		if not model_found and node is Node3D:
			character.model = node
			model_found = node == root or (node.scene_file_path and node.owner == root)
			model_found = model_found or (character.player and node.owner == root)
	if not character.model:
		character.model = found
	return character


func top() -> Node3D:
	return body if body else model


func matcher() -> Node:
	var found := top().find_children("*", "MotionMatcherNode", true, false)
	return found[0] if found else null


## To the top of its meshes, which a large head puts far above its highest bone.
func height(of_bones: float) -> float:
	var found := of_bones
	for mesh: MeshInstance3D in skeleton.find_children("*", "MeshInstance3D", true, false):
		var reach := (mesh.global_transform * mesh.get_aabb()).end.y - model.global_position.y
		found = maxf(found, reach) if reach < 2 * of_bones else found
	return snappedf(found, 0.01)


## The nodes that stand for bones in a model that has no Skeleton3D, each after its parent.
func pieces() -> Array[Node]:
	var moved := _moved_nodes(player) if player and skeleton is not Skeleton3D else []
	return skeleton.find_children("*", "Node3D", true, false).filter(
		func(node: Node) -> bool: return node in moved or moved.any(node.is_ancestor_of)
	)


## Whether its walk is likely to be in another file, as with a character from Mixamo.
func lacks_a_gait() -> bool:
	var names := Array(player.get_animation_list()) if player else []
	var gait := RegEx.create_from_string("(?i)walk|run|jog|move|fly|swim")
	return names.size() < 3 and not gait.search(" ".join(names))


## Why it cannot be set up, or nothing.
func obstacle() -> String:
	if top() != EditorInterface.get_edited_scene_root():
		if top().owner != EditorInterface.get_edited_scene_root():
			return (
				"%s is a part of another scene. Open that scene, and set it up there." % top().name
			)
	return ""


func _player_under(node: Node) -> AnimationPlayer:
	for candidate: AnimationPlayer in node.find_children("*", "AnimationPlayer", true, false):
		var moved := _moved_nodes(candidate)
		if skeleton in moved or (skeleton is not Skeleton3D and moved.any(skeleton.is_ancestor_of)):
			return candidate
	return null


## What to call its files and its body: the model's name or, if that says nothing, its file's.
func title() -> String:
	if model.scene_file_path and RegEx.create_from_string(NAMELESS).search(model.name):
		return model.scene_file_path.get_file().get_basename().validate_node_name()
	return model.name
