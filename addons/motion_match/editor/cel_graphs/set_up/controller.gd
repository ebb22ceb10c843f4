@tool
## The text of the controller script that a set-up offers.


static func source(holder: Node2D, cels: Node, drafted: Dictionary) -> String:
	var is_body := holder is CharacterBody2D
	var stick := 'Vector2(Input.get_axis("ui_left", "ui_right"), 0)'
	if drafted.from_above:
		stick = 'Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")'
	var lines := [
		"extends " + holder.get_class(),
		"## Says what the character is doing; the cel graph finds the picture.",
		"## Replace the ui_ actions with your own.",
		"",
		"@export var speed := %d.0" % (drafted.size[1] * 3),
		"",
		"@onready var cels: CelGraphNode = $" + _quoted(holder.get_path_to(cels)),
		"",
		"",
		"func _physics_process(%s: float) -> void:" % ("_delta" if is_body else "delta"),
		"\tvar stick := " + stick,
		(
			"\tvelocity = stick * speed\n\tmove_and_slide()"
			if is_body
			else "\tposition += stick * speed * delta"
		),
		"",
		'\tcels.set_driver("facing", stick)',
		(
			'\tcels.set_driver("state", %s if stick else %s)'
			% [drafted.moving, drafted.states[0]].map(_quoted)
		),
	]
	if drafted.attack:
		lines.append('\tif Input.is_action_just_pressed("ui_accept"):')
		lines.append('\t\tcels.set_driver("state", %s)' % _quoted(drafted.attack))
	return "\n".join(lines) + "\n"


static func _quoted(text: String) -> String:
	return JSON.stringify(text)
