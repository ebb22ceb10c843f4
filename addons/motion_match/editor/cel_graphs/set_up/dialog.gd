@tool
extends ConfirmationDialog
## Takes a sprite or an art file through set-up: it drafts a graph, adds nodes, offers a controller.

const Look := preload("../../widgets/look.gd")
const Job := preload("../../jobs/job.gd")
const Scripts := preload("../../set_up/controller.gd")
const ArtDialog := preload("../art_dialog.gd")
const Controller := preload("controller.gd")
const Nodes := preload("nodes.gd")
const TOOLTIP := "Draft a cel graph from this art, and add a CelGraphNode that plays it."
const MOST_NAMED := 12

var art_dialog := ArtDialog.new()
var _message := Label.new()
var _camera := CheckBox.new()
var _job: Job
## Null if the set-up makes a scene of its own.
var _sprite: Node
var _cels: Node
var _drafted: Dictionary


func _init() -> void:
	title = "Set Up Cel Graph"
	dialog_hide_on_ok = false
	_message.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_message.custom_minimum_size.x = Look.px(440)
	_message.size.x = _message.custom_minimum_size.x
	_camera.text = "Also add a camera to try it with"
	add_child(Look.filled(VBoxContainer.new(), [_message, _camera]))
	art_dialog.file_selected.connect(_draft.bind([]))
	confirmed.connect(_add_controller)
	canceled.connect(_cancel)


func _ready() -> void:
	add_sibling.call_deferred(art_dialog)
	tree_exiting.connect(art_dialog.queue_free)


func start_on_file(path: String) -> void:
	_sprite = null
	_draft(path, [], false)


func start_on_sprite(sprite: Node) -> void:
	_sprite = sprite
	var frames: SpriteFrames = sprite.get("sprite_frames")
	var sheet := _sheet_of(sprite)
	if frames:
		var scene := EditorInterface.get_edited_scene_root().scene_file_path
		var file := frames.resource_path.get_slice("::", 0) if frames.resource_path else scene
		var stem := (
			file.get_basename()
			if file
			else "res://" + sprite.name.to_snake_case().validate_filename()
		)
		_on_drafted(ClassDB.instantiate("MotionMatchCelEditing").draft(frames, stem), true)
	elif sheet and sheet.resource_path.get_extension().to_lower() in ArtDialog.SHEETS:
		var cell := Vector2i(sheet.get_size()) / Vector2i(sprite.hframes, sprite.vframes)
		_draft(sheet.resource_path, [cell.x, cell.y] if sprite.hframes * sprite.vframes > 1 else [])
	else:
		art_dialog.popup_file_dialog()


func _sheet_of(sprite: Node) -> Texture2D:
	var texture: Texture2D = sprite.get("texture")
	texture = texture.atlas if texture is AtlasTexture else texture
	return texture.diffuse_texture if texture is CanvasTexture else texture


func _draft(art: String, cell: Array, on_sprite := true) -> void:
	_cancel()
	_job = Job.new({"job": "draft_cels", "art": ProjectSettings.globalize_path(art), "cell": cell})
	_job.ended.connect(_on_drafted.bind(on_sprite))
	add_child(_job)
	_tell("Reading %s." % art.get_file(), "", "Cancel")


func _on_drafted(outcome: Dictionary, on_sprite: bool) -> void:
	_job = null
	var root := EditorInterface.get_edited_scene_root()
	if not outcome.has("result"):
		if outcome.has("error"):
			_tell(
				(
					"No graph was made.\n\n"
					+ outcome.error.replace(ProjectSettings.globalize_path("res://"), "res://")
				)
			)
		return
	_drafted = outcome.result
	var graph := ProjectSettings.localize_path(_drafted.graph)
	EditorInterface.get_resource_filesystem().update_file(graph)
	if not on_sprite:
		var scene := Nodes.new_scene(graph, _drafted)
		if scene.is_empty():
			_tell(
				"A scene cannot be written beside %s. Check the folder and the free space." % graph
			)
			return
		hide()
		EditorInterface.open_scene_from_path(scene)
		# Godot ignores this until it has finished changing scenes.
		EditorInterface.set_main_screen_editor.call_deferred("2D")
		_sprite = EditorInterface.get_edited_scene_root().get_node_or_null("Sprite2D")
	elif is_instance_valid(_sprite) and root and (root == _sprite or root.is_ancestor_of(_sprite)):
		Nodes.add_to(_sprite, graph, _drafted, title)
	else:
		_sprite = null
	if _sprite:
		_offer_controller(graph)
	else:
		_tell("%s was written, but the sprite is no longer in the open scene." % graph)


func _offer_controller(graph: String) -> void:
	_cels = _sprite.find_children("*", "CelGraphNode", false, false)[-1]
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(_cels)
	EditorInterface.edit_node(_cels)
	var states: Array = _drafted.states
	var text := "The graph is %s. Its states are " % graph + ", ".join(states.slice(0, MOST_NAMED))
	text += " and more." if states.size() > MOST_NAMED else "."
	text = "\n".join([text] + _drafted.notes)
	if _sprite is not Node2D:
		_tell(text)
	elif Nodes.script_holder(_sprite).get_script():
		text += "\n\n%s has a script already, which stays. " % Nodes.script_holder(_sprite).name
		_tell(
			text + "Write a controller beside the graph, to copy from?", "Write Example", "Not Now"
		)
	else:
		text += "\n\nAdd a controller script? The arrow keys will move it"
		_tell(
			text + (", and Space will attack." if _drafted.attack else "."),
			"Add Controller",
			"Not Now"
		)


func _add_controller() -> void:
	hide()
	if not is_instance_valid(_cels) or not _cels.is_inside_tree():
		return
	var holder := Nodes.script_holder(_sprite)
	var stem: String = _cels.graph.resource_path.trim_suffix(".cels.json") + "_controller"
	var script := Scripts.save(stem, Controller.source(holder, _cels, _drafted))
	if not script:
		_tell("%s.gd cannot be written. Check the folder and the free space." % stem)
	elif holder.get_script():
		EditorInterface.edit_script(script)
		EditorInterface.set_main_screen_editor("Script")
	else:
		var zoom := maxf(floorf(128.0 / _drafted.size[1]), 1)
		Nodes.add_controller(holder, script, zoom if _camera.button_pressed else 0.0)


func _cancel() -> void:
	if _job:
		_job.cancel()


func _tell(text: String, accept := "", decline := "Close") -> void:
	var root := EditorInterface.get_edited_scene_root()
	_message.text = text
	_camera.visible = accept == "Add Controller"
	_camera.button_pressed = (
		_camera.visible and not root.find_children("*", "Camera2D", true, false)
	)
	get_ok_button().visible = not accept.is_empty()
	ok_button_text = accept
	cancel_button_text = decline
	reset_size()
	popup_centered()
