@tool
extends "other_scenes.gd"
## Sets up a model that the rest of its scene names, in every way that Godot has.

const Paths := preload("res://addons/motion_match/editor/set_up/paths.gd")
const NOTES := """extends Node
@export var one: NodePath
@export var many: Array[NodePath]
@export var named: Dictionary
@export var node: Node
@export var inner: Resource
func _ready() -> void:
	print(has_node("%Hero"))  # Not $"../Hero".
"""

var root: Node3D
var model: Node3D


func run() -> void:
	write("res://notes.gd", NOTES)
	write("res://note.gd", "extends Resource\n@export var path: NodePath\n")
	await with_paths_to_mend()
	await with_paths_that_cannot_be_mended()


func with_paths_to_mend() -> void:
	start()
	model.unique_name_in_owner = true
	var lamp := add(root, OmniLight3D.new())
	add(model, RemoteTransform3D.new()).remote_path = "../../OmniLight3D"
	add(model, SubViewport.new())
	add(root, Sprite3D.new()).texture = model.get_node("SubViewport").get_texture()
	var notes := add(lamp, Node.new())
	notes.set_script(load("res://notes.gd"))
	notes.one = ^"../../Hero/AnimationPlayer"
	notes.many = [^"%Hero", ^"/root/Stage/Hero", ^"..", ^"../../Hero/Later"] as Array[NodePath]
	notes.named = {"key": [^"../../Hero:visible"]}
	notes.node = model
	notes.inner = Resource.new()
	notes.inner.set_script(load("res://note.gd"))
	notes.inner.path = ^"../../Hero"
	root.set_meta("hero", ^"Hero")
	var film := cutscene(
		["Hero:visible", "Hero:position:x", "Hero:rotation", "OmniLight3D:visible"]
	)
	film.track_set_path(film.add_track(Animation.TYPE_POSITION_3D), "Hero")
	var blend := AnimationNodeBlend2.new()
	blend.set_filter_path("Hero:visible", true)
	var tree := add(root, AnimationTree.new())
	tree.active = false
	tree.tree_root = AnimationNodeBlendTree.new()
	tree.tree_root.add_node("mix", blend)
	tree.anim_player = ^"../Cutscene"
	var bones := add(root, AnimationTree.new())
	bones.active = false
	bones.anim_player = ^"../Hero/AnimationPlayer"

	var found := [paths_in(root)]
	await set_up(model)
	await click(control(motion.dialog, "Add Controller"))
	found.append(paths_in(root))
	await key(KEY_Z, true)
	found.append(paths_in(root))
	await key(KEY_Z, true, true)
	await keep("mended")
	var saved: Node = load("res://mended.tscn").instantiate()
	report("paths", found + [paths_in(saved)])
	report("node after the move", saved.get_path_to(saved.get_node("OmniLight3D/Node").node))
	saved.free()


func with_paths_that_cannot_be_mended() -> void:
	start()
	var found := [Paths.new(model, "Body").obstacle]
	var film := cutscene(["Hero:transform"])
	found.append(Paths.new(model, "Body").obstacle)
	film.track_set_path(0, "Hero:visible")
	ResourceSaver.save(film, "res://film.tres")
	film.take_over_path("res://film.tres")
	found.append(Paths.new(model, "Body").obstacle)
	root.get_node("Cutscene").free()
	var replicator := add(root, MultiplayerSynchronizer.new())
	replicator.replication_config = SceneReplicationConfig.new()
	replicator.replication_config.add_property("Hero:position")
	found.append(Paths.new(model, "Body").obstacle)
	replicator.free()
	write("res://asks.gd", "extends Node\nvar hero := func(): return owner.get_node('Hero')\n")
	var asker := add(root, Node.new())
	asker.set_script(load("res://asks.gd"))
	found.append(Paths.new(model, "Body").obstacle)
	asker.free()
	await keep("base")
	EditorInterface.open_scene_from_path("res://base.tscn", true)
	await idle()
	root = EditorInterface.get_edited_scene_root()
	found.append(Paths.new(root.get_node("Hero"), "Body").obstacle)
	await keep("derived")
	report("obstacles", found)

	start()
	write("res://director.gd", "extends Node3D\n@onready var player := $Hero/AnimationPlayer\n")
	root.set_script(load("res://director.gd"))
	await set_up(model)
	var offer := motion.dialog.find_children("*", "Label", true, false).map(text_of) as Array
	await click(control(motion.dialog, "Add Controller"))
	report("named by a script", [root.get_path_to(model), model.get_script() != null, offer])
	await keep("pinned")


func start() -> void:
	root = Node3D.new()
	root.name = "Stage"
	EditorInterface.add_root_node(root)
	model = load("res://hero.glb").instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
	model.name = "Hero"
	add(root, model)


func cutscene(tracks: Array) -> Animation:
	var film := Animation.new()
	for path: String in tracks:
		film.track_set_path(film.add_track(Animation.TYPE_VALUE), path)
	var player := AnimationPlayer.new()
	player.name = "Cutscene"
	player.add_animation_library("", AnimationLibrary.new())
	player.get_animation_library("").add_animation("film", film)
	add(root, player)
	return film


func paths_in(scene: Node) -> Dictionary:
	var notes := scene.get_node("OmniLight3D/Node")
	var film: Animation = scene.get_node("Cutscene").get_animation("film")
	return {
		"outward": scene.find_child("RemoteTransform3D").remote_path,
		"viewport": scene.get_node("Sprite3D").texture.viewport_path,
		"exports": [notes.one, notes.many, notes.named, notes.inner.path],
		"meta": scene.get_meta("hero"),
		"tracks": range(film.get_track_count()).map(film.track_get_path),
		"filters": scene.get_node("AnimationTree").tree_root.get_node("mix").filters,
		"tree": scene.get_node("AnimationTree2").anim_player,
	}
