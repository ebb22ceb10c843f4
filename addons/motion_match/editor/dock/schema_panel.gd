@tool
extends HSplitContainer
## The schema's channels and their weights.

const Look := preload("../widgets/look.gd")
const Json := preload("../widgets/json.gd")
const Form := preload("../widgets/form.gd")
const Profile := preload("profile.gd")
const ICONS := {"pose": "Bone", "trajectory": "Curve3D"}

var tree := Tree.new()
var form := Form.new()
var add_menu := MenuButton.new()
var base := OptionButton.new()
var _remove := Look.button("", "Remove", "Remove the Channel", _remove_channel)
var _unlink := Look.button(
	"Make Editable", "Unlinked", "Copy the inherited channels into this schema.", _copy_inherited
)
var _rules: RefCounted = ClassDB.instantiate("MotionMatchSchemas")
var _kinds: Dictionary = _rules.kinds()
var _profile: Profile
var _schema: Dictionary
## The inherited ones first. Each has `entry`, `name`, `weight`, and `index` unless inherited.
var _channels: Array[Dictionary] = []
var _selected := 0


func _init() -> void:
	name = "Schema"
	add_menu.text = "Add Channel"
	add_menu.icon = Look.icon("Add")
	for kind: String in _kinds:
		add_menu.get_popup().add_item(kind.capitalize())
	add_menu.get_popup().index_pressed.connect(_add_channel)
	base.item_selected.connect(_set_base)
	var caption := Look.label("Extends")
	caption.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	var tools := Look.filled(HBoxContainer.new(), [add_menu, _remove, caption, base, _unlink])
	tree.hide_root = true
	tree.hide_folding = true
	tree.columns = 4
	tree.column_titles_visible = true
	tree.select_mode = Tree.SELECT_ROW
	tree.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	for column in 4:
		tree.set_column_title(column, ["Channel", "Times (s)", "Weight", ""][column])
		tree.set_column_title_alignment(column, HORIZONTAL_ALIGNMENT_LEFT)
		tree.set_column_expand_ratio(column, [5, 3, 2, 3][column])
	tree.item_selected.connect(_on_selected)
	tree.item_edited.connect(_on_weight_edited)
	form.edited.connect(_write_field)
	var left := Look.filled(VBoxContainer.new(), [tools, Look.expanding(tree)])
	Look.filled(self, [Look.expanding(left, 2), Look.expanding(form)])


func show_profile(profile: Profile) -> void:
	_profile = profile
	_schema = profile.part("schema")
	_channels = _compiled()
	_selected = clampi(_selected, 0, maxi(_channels.size() - 1, 0))
	var extended: String = Json.at(_schema, ["extends"], "nothing")
	var choices := ["nothing"] + Array(_rules.built_in())
	base.clear()
	for choice: String in choices + ([] if extended in choices else [extended]):
		base.add_item(choice)
		if choice == extended:
			base.select(base.item_count - 1)
	_unlink.disabled = not _schema.has("extends")
	_fill()
	_show_channel()


func _compiled() -> Array[Dictionary]:
	var own: Array = Json.at(_schema, ["channels"], []).map(Json.spelt_out.bind("kind"))
	var tidy := {"channels": own, "weights": Json.at(_schema, ["weights"], {})}
	var folder := ProjectSettings.globalize_path(_profile.holder("schema").path.get_base_dir())
	var entries: Array = _rules.channels(tidy.merged(_schema), folder)
	var channels: Array[Dictionary] = []
	for entry: Dictionary in entries:
		var index := channels.size() + own.size() - entries.size()
		var weight: float = Json.at(entry, ["weight"], 1.0)
		channels.append({"entry": entry, "name": _rules.name_of(entry), "weight": weight})
		if index >= 0:
			channels[-1].merge({"entry": own[index], "index": index}, true)
	return channels


func _names(channels: Array[Dictionary]) -> Array:
	return channels.map(func(channel: Dictionary) -> String: return channel.name)


func _traits(entry: Dictionary) -> Dictionary:
	return _kinds.get(Json.at(entry, ["kind"], "").strip_edges().to_lower(), {})


func _fill() -> void:
	tree.set_block_signals(true)
	tree.clear()
	var root := tree.create_item()
	var heaviest := 1.0
	for channel in _channels:
		heaviest = maxf(heaviest, channel.weight)
	for channel in _channels:
		var item := root.create_child()
		item.set_icon(0, Look.icon(ICONS.get(_traits(channel.entry).get("source"), "KeyValue")))
		item.set_text(0, channel.name)
		item.set_text(1, Json.text_of(channel.entry.get("times", channel.entry.get("time", 0))))
		if not channel.has("index"):
			item.set_tooltip_text(0, "Inherited. Only its weight can be changed here.")
			for column in 2:
				item.set_custom_color(column, Look.faded(0.65))
		item.set_cell_mode(2, TreeItem.CELL_MODE_RANGE)
		item.set_range_config(2, 0, maxf(100, channel.weight), 0.01)
		item.set_range(2, channel.weight)
		item.set_editable(2, true)
		item.set_icon(3, _bar(channel.weight / heaviest))
		if item.get_index() == _selected:
			item.select(0)
	tree.set_block_signals(false)


func _bar(share: float) -> Texture2D:
	var image := Image.create_empty(int(Look.px(90)), int(Look.px(5)), false, Image.FORMAT_RGBA8)
	image.fill(Look.faded(0.1))
	image.fill_rect(Rect2(0, 0, image.get_width() * share, Look.px(5)), Look.color("accent_color"))
	return ImageTexture.create_from_image(image)


func _on_selected() -> void:
	_selected = tree.get_selected().get_index()
	_show_channel()


func _on_weight_edited() -> void:
	_selected = tree.get_edited().get_index()
	_write_field.call_deferred("weight", String.num(tree.get_edited().get_range(2), 2).to_float())


func _show_channel() -> void:
	var channel: Dictionary = _channels[_selected] if _channels else {}
	_remove.disabled = not channel.has("index")
	if channel.is_empty():
		form.show_fields([], {})
		return
	var values: Dictionary = channel.entry.duplicate() if channel.has("index") else {}
	values.weight = Json.at(_schema, ["weights", channel.name], values.get("weight"))
	values.times = values.get("times", values.get("time"))
	var weight := {"default": channel.weight, "range": [0, maxf(20, channel.weight), 0.01]}
	var fields := [["weight", "Weight", "number", "What a difference in it counts for.", weight]]
	form.show_fields(_own_fields(channel) + fields if channel.has("index") else fields, values)


func _own_fields(channel: Dictionary) -> Array:
	var traits := _traits(channel.entry)
	var fields := [
		["name", "Name", "text", "What weights and reports call it.", {"default": channel.name}]
	]
	if traits.get("source") == "pose":
		var bones := {"choices": _profile.report.get("bones", []), "needed": true}
		fields.append(["bone", "Bone", "choice", "A role or a bone.", bones])
	fields.append(
		["times", "Times", "numbers", "Seconds from now; negative is the past.", {"default": 0}]
	)
	if traits.get("size") == "own":
		var floats := {"default": 1, "range": [1, 256, 1]}
		fields.append(["size", "Size", "number", "How many numbers it holds.", floats])
	elif traits.get("size") == "axes":
		var axes := {"choices": ["x", "y", "z", "xy", "xz", "yz", "xyz"], "default": traits.axes}
		fields.append(["axes", "Axes", "choice", "The components that are kept.", axes])
	return fields


func _write_field(key: String, value: Variant) -> void:
	var channel := _channels[_selected]
	var weighted: bool = Json.at(_schema, ["weights"], {}).has(channel.name)
	if key == "weight" and (weighted or not channel.has("index")):
		Json.put(_schema, ["weights", channel.name], value)
	else:
		var entry: Dictionary = channel.entry.duplicate()
		Json.put(entry, [key], value)
		if key == "times":
			entry.erase("time")
		if weighted and _rules.name_of(entry) != channel.name:
			entry.weight = channel.weight
		_schema.channels[channel.index] = entry
	_commit("Set Channel's " + key.capitalize())


func _add_channel(index: int) -> void:
	var entry: Dictionary = _kinds.values()[index].entry.duplicate(true)
	var stem: String = _rules.name_of(entry)
	var number := 1
	while _rules.name_of(entry) in _names(_channels):
		number += 1
		entry.name = "%s_%d" % [stem, number]
	_schema.channels = Json.at(_schema, ["channels"], []) + [entry]
	_selected = _channels.size()
	_commit("Add Channel")


func _remove_channel() -> void:
	Json.put(_schema, ["channels", _channels[_selected].index], null)
	_commit("Remove Channel")


func _set_base(index: int) -> void:
	Json.put(_schema, ["extends"], base.get_item_text(index) if index else null)
	_commit("Set What the Schema Extends")


func _copy_inherited() -> void:
	_schema.erase("extends")
	_schema.erase("weights")
	_schema.channels = []
	for channel in _channels:
		_schema.channels.append(channel.entry.duplicate())
		Json.put(_schema.channels[-1], ["weight"], channel.weight if channel.weight != 1 else null)
	_commit("Copy Inherited Channels")


## A weight for a channel that has gone would be an error.
func _commit(action: String) -> void:
	var names := _names(_compiled())
	for key: String in Json.at(_schema, ["weights"], {}).keys():
		if key not in names:
			_schema.weights.erase(key)
	if Json.at(_schema, ["weights"], {}).is_empty():
		_schema.erase("weights")
	_profile.edit("schema", action, _schema)
