@tool
## The forms for a graph, a node, and a node's cels and transitions. docs/cels.md has the meanings.

const Json := preload("../widgets/json.gd")
const SECONDS := {"default": 0, "range": [0, 10, 0.001, "s"]}
const GRAPH := [
	["fps", "FPS", "number", "Decisions a second; 0 for every tick.", {"range": [0, 240, 0.1]}],
	["drivers", "Drivers", "values", "Starting values, as in speed = 1."],
	["temporary", "Temporary", "names", "Drivers that go back to 0 unless a decision writes them."],
	["mirrorDriver", "Mirror Driver", "text", "Flips the whole graph while it is not 0."],
	["responsive", "Responsive", "bool", "Decides at once when another branch is due."],
	["catchUp", "Catch Up", "bool", "After a stall, runs the decisions that were missed."],
]
const NODE := [
	["mirror", "Mirror", "bool", "Flips everything below."],
	["setDrivers", "Set Drivers", "values", "Written before the node chooses, as in hit = 1."],
]
const DRIVER := [
	["driver", "Driver", "text", "The value that it chooses by."],
	[
		"mode",
		"Mode",
		"choice",
		"Plain wraps the value, percentage spreads 0 to 1, and auto counts up.",
		{"choices": ["plain", "percentage", "auto"], "default": "plain"}
	],
]
const ANIM := [
	["cels", "Cels", "names", "Their names, with commas between."],
	["duration", "Duration", "number", "How long each cel is held; 0 follows FPS.", SECONDS],
]
const CEL := [
	["cel", "Cel", "text", "Its name."],
	["left", "Left", "text", "Shown in place of the flipped cel."],
	["duration", "Duration", "number", "How long it is held; 0 follows the anim or FPS.", SECONDS],
	["drivers", "Drivers", "values", "Written after it is chosen, as in hit = 1."],
]


## What a node holds that has a form of its own: a label and a path within the node for each.
static func parts(box: Dictionary) -> Array:
	var found := [[box.kind.capitalize(), []]]
	for index: int in box.cels.size() if box.kind == "anim" else 0:
		found.append(["Cel %d: %s" % [index, box.cels[index]], ["cels", index]])
	for port: Dictionary in box.ports:
		if port.has("transition"):
			found.append(["Transition: " + port.label, port.transition.slice(-2)])
	return found


static func fields(box: Dictionary, part: Array) -> Array:
	if part.is_empty():
		var own: Array = {"switch": DRIVER, "anim": DRIVER + ANIM, "cel": CEL}.get(box.kind, [])
		return [["id", "Name", "text", "What wires and swaps call it."]] + own + NODE
	if part[0] == "cels":
		return CEL
	var branches: Array = box.ports.filter(
		func(port: Dictionary) -> bool: return not port.has("transition")
	)
	var ends := {"choices": range(branches.size()).map(str), "default": "any"}
	return [
		["from", "From", "choice", "The branch that it leaves.", ends],
		["to", "To", "choice", "The branch that it leads to.", ends],
		[
			"interruptible",
			"Interruptible",
			"bool",
			"Another change cuts it short.",
			{"default": true}
		],
	]


static func values(box: Dictionary, part: Array, document: Dictionary) -> Dictionary:
	var node: Variant = Json.at(document, box.path)
	node = {"cels": node} if node is Array else node
	var shown := Json.spelt_out(Json.at(node, part), "cel").duplicate()
	if part.is_empty():
		shown.id = box.id if box.id else null
		shown.driver = box.driver if box.driver else null
		shown.mode = box.mode if box.mode != "plain" else null
		shown.cels = box.cels
	return shown


## A form's value as the file wants it.
static func written(key: String, value: Variant) -> Variant:
	if key in ["from", "to"] and value != null:
		return int(value)
	return null if key in ["fps", "duration"] and not value else value
