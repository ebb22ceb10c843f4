@tool
## The editor's own colours, icons and sizes, and controls that are made with them.

const ICONS := "res://addons/motion_match/editor/icons"


static func px(size: float) -> float:
	return size * EditorInterface.get_editor_scale()


static func color(name: StringName) -> Color:
	return EditorInterface.get_editor_theme().get_color(name, "Editor")


static func faded(alpha: float) -> Color:
	return Color(color("font_color"), alpha)


## Behind a picture or a ruler.
static func sunken() -> Color:
	return color("base_color").darkened(0.25)


static func font() -> Font:
	return EditorInterface.get_editor_theme().get_font("main", "EditorFonts")


static func font_size(factor := 1.0) -> int:
	return roundi(
		EditorInterface.get_editor_theme().get_font_size("main_size", "EditorFonts") * factor
	)


## One of ours, which need not have been imported yet, or else one of Godot's.
static func icon(name: String) -> Texture2D:
	var path := ICONS.path_join(name + ".svg")
	if FileAccess.file_exists(path):
		return DPITexture.create_from_string(FileAccess.get_file_as_string(path), px(1))
	return EditorInterface.get_editor_theme().get_icon(name, "EditorIcons")


static func button(text: String, icon_name: String, tooltip: String, action: Callable) -> Button:
	var made := Button.new()
	made.text = text
	made.icon = icon(icon_name) if icon_name else null
	made.tooltip_text = tooltip
	made.accessibility_name = text if text else tooltip
	made.theme_type_variation = &"FlatButton"
	made.pressed.connect(action)
	return made


## A label that gives way rather than widening the dock.
static func label(text := "") -> Label:
	var made := Label.new()
	made.text = text
	made.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	made.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	made.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	made.mouse_filter = Control.MOUSE_FILTER_PASS
	return made


static func filled(container: Container, children: Array[Control]) -> Container:
	for child in children:
		container.add_child(child)
	return container


static func expanding(control: Control, ratio := 1.0) -> Control:
	control.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	control.size_flags_vertical = Control.SIZE_EXPAND_FILL
	control.size_flags_stretch_ratio = ratio
	return control
