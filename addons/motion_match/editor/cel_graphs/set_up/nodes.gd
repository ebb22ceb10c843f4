@tool
## The nodes that a set-up adds. `drafted` is what motion_match.project.editor.cel_set_up returns.

const LARGEST_PIXEL_ART := 128


## Saves a scene with a body and a sprite beside the graph, and returns its path, or nothing.
static func new_scene(graph: String, drafted: Dictionary) -> String:
	var stem := graph.trim_suffix(".cels.json")
	var size := Vector2(drafted.size[0], drafted.size[1])
	var body := _named(CharacterBody2D.new(), stem.get_file().to_pascal_case())
	var sprite := _named(Sprite2D.new())
	if size.y <= LARGEST_PIXEL_ART:
		sprite.texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST
	var collider := _named(CollisionShape2D.new())
	collider.shape = CapsuleShape2D.new()
	collider.shape.radius = ceilf(minf(size.x, size.y) / 6)
	collider.shape.height = ceilf(size.y * 2 / 3)
	body.add_child(sprite)
	body.add_child(collider)
	for node in _for_sprite(sprite, graph, drafted):
		sprite.add_child(node, true)
	for node in body.find_children("*", "", true, false):
		node.owner = body
	var scene := PackedScene.new()
	scene.pack(body)
	body.free()
	var path := stem + ".tscn"
	var number := 1
	while FileAccess.file_exists(path):
		number += 1
		path = "%s_%d.tscn" % [stem, number]
	return path if ResourceSaver.save(scene, path) == OK else ""


## As one step of the history.
static func add_to(sprite: Node, graph: String, drafted: Dictionary, action: String) -> void:
	var history := _begin(action)
	for node in _for_sprite(sprite, graph, drafted):
		_attach(history, sprite, node)
	history.commit_action()


## Where the controller's script goes: the sprite's body, or else the sprite.
static func script_holder(sprite: Node) -> Node:
	return sprite.get_parent() if sprite.get_parent() is CharacterBody2D else sprite


static func add_controller(holder: Node2D, script: Script, zoom: float) -> void:
	var history := _begin("Add Controller")
	history.add_do_method(holder, "set_script", script)
	history.add_undo_method(holder, "set_script", null)
	if zoom:
		var camera := _named(Camera2D.new())
		camera.top_level = true  # Or nothing would be seen to move.
		camera.position = holder.global_position
		camera.zoom = Vector2(zoom, zoom)
		_attach(history, holder, camera)
	history.commit_action()


static func _for_sprite(sprite: Node, graph: String, drafted: Dictionary) -> Array[Node]:
	var cels := _named(ClassDB.instantiate("CelGraphNode"))
	cels.graph = ResourceLoader.load(graph, "", ResourceLoader.CACHE_MODE_REPLACE)
	var nodes: Array[Node] = [cels]
	for slice: String in drafted.areas if sprite is Node2D else {}:
		var follower := _named(ClassDB.instantiate("CelSlice"))
		follower.slice = slice
		var is_area: bool = drafted.areas[slice]
		nodes.append(_named(Area2D.new() if is_area else Marker2D.new(), slice.to_pascal_case()))
		var parent := nodes[-1]
		if is_area:
			parent = _named(CollisionShape2D.new())
			parent.shape = RectangleShape2D.new()
			parent.disabled = true
			nodes[-1].add_child(parent)
		parent.add_child(follower)
	return nodes


static func _named(node: Node, name := "") -> Node:
	node.name = name.validate_node_name() if name else node.get_class()
	return node


static func _begin(action: String) -> EditorUndoRedoManager:
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action(action, UndoRedo.MERGE_DISABLE, EditorInterface.get_edited_scene_root())
	history.force_fixed_history()
	return history


static func _attach(history: EditorUndoRedoManager, parent: Node, node: Node) -> void:
	history.add_do_method(parent, "add_child", node, true)
	for each: Node in [node] + node.find_children("*", "", true, false):
		history.add_do_method(each, "set_owner", EditorInterface.get_edited_scene_root())
	history.add_do_reference(node)
	history.add_undo_method(parent, "remove_child", node)
