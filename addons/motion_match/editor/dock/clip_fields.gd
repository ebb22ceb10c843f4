@tool
## The form for a clip, and for the action that it is in. docs/profiles.md has the full meanings.

const ACTION := "action/"
const LAYER := "layer/"


static func of_clip(facts: Dictionary, in_action: bool) -> Array:
	var fields := [
		["name", "Name", "text", "What the database calls it.", {"default": facts.get("name")}],
		["loop", "Loop", "bool", "Whether it repeats.", {"default": facts.get("loop")}],
		[
			"path",
			"Path",
			"choice",
			"Where its travel is read. Choosing one clears a declared velocity.",
			{"choices": ["root", "hips", "feet", "file"], "default": facts.get("path")}
		],
		[
			"velocity",
			"Velocity",
			"numbers",
			"For an in-place clip: metres a second to the left, up and forward.",
			{"default": facts.get("velocity")}
		],
		_number("turn_degrees_per_second", "Turn Rate", "Positive is to the left.", 720, "°/s"),
		_number("heading_degrees", "Heading", "Turns a clip that faces the wrong way.", 180, "°"),
		[
			"speed",
			"Speed",
			"number",
			"2 plays twice as fast.",
			{"default": 1, "range": [0.05, 20, 0.01]}
		],
		["mirror", "Mirror", "bool", "Adds a copy with left and right swapped."],
		[
			"guess_tags",
			"Guess Tags",
			"bool",
			"Adds the tags that the motion shows.",
			{"default": true}
		],
		_number("cost_bias", "Cost Bias", "Positive makes it a last resort.", 100, ""),
	]
	if in_action:
		var sides := {"choices": ["front", "back", "left", "right", "travel"]}
		fields.append(
			["direction", "Direction", "choice", "The side that this clip serves.", sides]
		)
	return fields


static func of_action(layers: Array) -> Array:
	var priority := {"default": 0, "range": [-1000, 1000, 1]}
	var buffer := {"default": 0.4, "range": [0, 10, 0.01, "s"]}
	var layer := {"choices": layers, "default": "whole body"}
	return [
		[ACTION + "priority", "Action's Priority", "number", "A higher one interrupts.", priority],
		[ACTION + "layer", "Action's Layer", "choice", "The bones that it plays on.", layer],
		[
			ACTION + "buffer",
			"Action's Buffer",
			"number",
			"How early a combo may be asked for.",
			buffer
		],
		[
			ACTION + "root_motion",
			"Moves the Body",
			"bool",
			"Or the game still does.",
			{"default": true}
		],
	]


static func of_layer() -> Array:
	var modes := {"choices": ["override", "additive"], "default": "override"}
	var edge := {"default": 0, "range": [0, 64, 1]}
	return [
		[LAYER + "bones", "Layer's Bones", "names", "Each brings all the bones below it."],
		[LAYER + "without", "Layer Leaves Out", "names", "Bones that are taken out again."],
		[LAYER + "mode", "Layer's Mode", "choice", "Replace the pose, or add to it.", modes],
		[LAYER + "soft_edge", "Layer's Soft Edge", "number", "Bones that it fades over.", edge],
	]


## Sets a field, and clears those that may not stand beside it.
static func put(entry: Dictionary, key: String, value: Variant) -> Dictionary:
	var declaring := ["velocity", "turn_degrees_per_second"]
	entry = entry.duplicate(true)
	if value == null:
		entry.erase(key)
		return entry
	entry[key] = value
	if key == "path":
		for other: String in declaring + ([] if value == "file" else ["motion_file"]):
			entry.erase(other)
	elif key in declaring:
		entry.erase("path")
		entry.erase("motion_file")
	return entry


static func _number(
	key: String, label: String, tooltip: String, most: float, unit: String
) -> Array:
	return [key, label, "number", tooltip, {"default": 0, "range": [-most, most, 0.1, unit]}]
