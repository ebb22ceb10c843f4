@tool
## Offers Set Up Cel Graph for an art file: in the FileSystem dock's menu, and in the inspector.

const Look := preload("../../widgets/look.gd")
const ArtDialog := preload("../art_dialog.gd")
const SetUp := preload("dialog.gd")


class Menu:
	extends EditorContextMenuPlugin

	var _dialog: SetUp

	func _init(dialog: SetUp) -> void:
		_dialog = dialog

	func _popup_menu(paths: PackedStringArray) -> void:
		if paths.size() == 1 and _is_art(paths[0]):
			var start := _dialog.start_on_file.bind(paths[0]).unbind(1)
			add_context_menu_item(_dialog.title, start, Look.icon("CelGraphNode"))

	func _is_art(path: String) -> bool:
		var type := EditorInterface.get_resource_filesystem().get_file_type(path)
		var extension := path.get_extension().to_lower()
		if extension == "tres":
			return type == "SpriteFrames"
		return extension in ArtDialog.ATLASES + ArtDialog.SHEETS and type != "CelGraphResource"


class Inspector:
	extends EditorInspectorPlugin

	var _dialog: SetUp

	func _init(dialog: SetUp) -> void:
		_dialog = dialog

	func _can_handle(object: Object) -> bool:
		return object.is_class("CelArt") and object.resource_path

	func _parse_begin(object: Object) -> void:
		var start := _dialog.start_on_file.bind(object.resource_path)
		var button := Look.button(_dialog.title, "CelGraphNode", SetUp.TOOLTIP, start)
		button.theme_type_variation = &""
		add_custom_control(button)
