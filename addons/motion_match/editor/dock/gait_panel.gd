@tool
extends HSplitContainer
## How cleanly each speed and direction plays, and the loops that the bake made to get there.

const Look := preload("../widgets/look.gd")
const Profile := preload("profile.gd")
const WAYS := {
	0: "Forward", 45: "Forward left", 90: "Left", -90: "Right", 135: "Back left", 180: "Back"
}
const FAULTS := {
	"skates": "a planted foot slides",
	"shuffles": "one foot stays in front",
	"minces": "the steps are too short",
	"race-walks": "it walks where it should run",
	"crosses": "the shins pass through each other",
	"sinks": "a toe goes under the floor",
}

var cells := _table(["Going", "m/s", "Plays", "Result"], [3, 1, 5, 5])
var made := _table(["Loops That the Bake Made"], [1])
var _shown := {}


func _init() -> void:
	name = "Gait"
	Look.filled(self, [Look.expanding(cells, 2.5), Look.expanding(made)])


func show_profile(profile: Profile) -> void:
	if is_same(profile.report, _shown):
		return
	_shown = profile.report
	for tree: Tree in [cells, made]:
		tree.clear()
		tree.create_item()
	var gait: Dictionary = _shown.get("gait", {})
	for cell: Dictionary in gait.get("cells", []):
		_add_result(WAYS[int(cell.degrees)], "%.2f" % cell.speed, cell.clip, cell.faults)
	if gait:
		_add_result("Every way, quickly", "", "", gait.agile_faults)
	var sources := {}
	for loop: Dictionary in _shown.get("made", []):
		if not sources.has(loop.source):
			sources[loop.source] = made.get_root().create_child()
			sources[loop.source].set_text(0, "From " + loop.source)
		var item: TreeItem = sources[loop.source].create_child()
		item.set_icon(0, Look.icon("Loop"))
		item.set_text(0, loop.name)


func _add_result(way: String, speed: String, clip: String, faults: Array) -> void:
	var item := cells.get_root().create_child()
	var reasons := faults.map(func(fault: String) -> String: return FAULTS[fault])
	var texts := [way, speed, clip, "; ".join(reasons) if faults else "clean"]
	for column in texts.size():
		item.set_text(column, texts[column])
	item.set_icon(3, Look.icon("StatusWarning" if faults else "StatusSuccess"))


static func _table(titles: Array[String], widths: Array[int]) -> Tree:
	var tree := Tree.new()
	tree.hide_root = true
	tree.columns = titles.size()
	tree.column_titles_visible = true
	tree.select_mode = Tree.SELECT_ROW
	tree.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	for column in titles.size():
		tree.set_column_title(column, titles[column])
		tree.set_column_title_alignment(column, HORIZONTAL_ALIGNMENT_LEFT)
		tree.set_column_expand_ratio(column, widths[column])
	return tree
