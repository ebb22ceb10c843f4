@tool
extends HSplitContainer
## The clips, a preview of one, and its timeline and properties.

enum Addition { TAG, INSTANT, SPAN, CANCEL, ACTION, COMBO, HOLD, LEAVE, LAYER }

const Look := preload("../widgets/look.gd")
const Json := preload("../widgets/json.gd")
const Form := preload("../widgets/form.gd")
const NamePrompt := preload("../widgets/name_prompt.gd")
const Profile := preload("profile.gd")
const ClipSet := preload("clip_set.gd")
const ClipList := preload("clip_list.gd")
const ClipPlayer := preload("clip_player.gd")
const ClipFields := preload("clip_fields.gd")
const Lanes := preload("lanes.gd")
const Timeline := preload("timeline.gd")
const ADDITIONS := [
	["Tag", "crouch"],
	["Event", "hit"],
	["Event with a Length", "invulnerable"],
	["Cancel Window", "The actions that may cut in, or nothing for any"],
	["Clip to an Action", "attack"],
	["Clip to the End of a Combo", "attack"],
	["Clip as What an Action Holds", "block"],
	["Clip as the Way Out of a Hold", "block"],
	["Action to a Layer", "upper_body"],
]

var list := ClipList.new()
var player := ClipPlayer.new()
var timeline := Timeline.new()
var form := Form.new()
var add_menu := MenuButton.new()
var prompt := NamePrompt.new()
var row: ClipSet.Row
var _profile: Profile
var _clips: ClipSet
var _play := Look.button("", "Play", "Play the Clip", _toggle_playing)
var _clock := Look.label()
var _properties := Look.button("Properties", "Tools", "Show the clip's other fields.", _show_form)
var _lanes := GridContainer.new()
var _across := HScrollBar.new()
var _down := VScrollBar.new()


func _init() -> void:
	name = "Clips"
	_play.toggle_mode = true
	_properties.toggle_mode = true
	add_menu.text = "Add"
	add_menu.icon = Look.icon("Add")
	for addition: Array in ADDITIONS:
		add_menu.get_popup().add_item(addition[0] + "...")
	add_menu.get_popup().index_pressed.connect(_ask_for_name)
	_lanes.columns = 2
	Look.filled(_lanes, [Look.expanding(timeline), _down, _across])
	var tools := Look.filled(HBoxContainer.new(), [_play, _clock, add_menu, _properties])
	var editing := Look.filled(
		VBoxContainer.new(), [tools, Look.expanding(_lanes), Look.expanding(form)]
	)
	var right := Look.filled(
		HSplitContainer.new(), [Look.expanding(player.preview), Look.expanding(editing, 2)]
	)
	Look.filled(self, [Look.expanding(list), Look.expanding(right, 3)])
	form.hide()
	add_child(player)
	add_child(prompt)
	list.chosen.connect(_choose)
	list.toggled.connect(func(which: ClipSet.Row, used: bool) -> void: _clips.set_used(which, used))
	player.facts_arrived.connect(_show_row)
	timeline.scrubbed.connect(_scrub)
	timeline.edited.connect(_write_lane)
	timeline.view_changed.connect(_fit_scroll_bars)
	form.edited.connect(_write_field)
	_across.value_changed.connect(func(to: float) -> void: timeline.set_view(to, timeline.seconds))
	_down.value_changed.connect(_scroll_lanes)


func _ready() -> void:
	set_process(false)


func _process(delta: float) -> void:
	if is_visible_in_tree() and timeline.lanes and timeline.lanes[0].spans:
		var trim := timeline.lanes[0].spans[0]
		seek(
			wrapf(timeline.time + delta * Json.at(row.entry, ["speed"], 1.0), trim.start, trim.end)
		)


func show_profile(profile: Profile) -> void:
	var earlier := row if profile == _profile else null
	if _profile and profile.database != _profile.database:
		list.filter.text = ""
	_profile = profile
	_clips = ClipSet.new(profile)
	row = _twin_of(earlier) if earlier else null
	if not row and _clips.rows:
		var used := _clips.rows.filter(func(each: ClipSet.Row) -> bool: return each.used)
		row = used[0] if used else _clips.rows[0]
	list.show_rows(_clips.rows, row)
	_show_row()


## By its name in the database or in its file.
func go_to(clip: String, time := 0.0) -> void:
	for each in _clips.rows:
		if clip in [each.facts.get("name"), each.label]:
			_choose(each)
			list.show_rows(_clips.rows, row)
			seek(time)
			return


func seek(time: float) -> void:
	timeline.time = clampf(time, 0, timeline.duration)
	player.show_time(timeline.time)
	_clock.text = "%.2f / %.2f s" % [timeline.time, timeline.duration] if row else ""
	if player.is_busy() or player.problem:
		_clock.text += "   " + (player.problem if player.problem else "Reading the clip...")
	_clock.tooltip_text = player.problem


## The same clip after an edit, which may have renamed or moved it.
func _twin_of(earlier: ClipSet.Row) -> ClipSet.Row:
	var best: ClipSet.Row
	var most := 0
	for each in _clips.rows:
		var likeness := 4 * int(each.source == earlier.source and not each.source.is_empty())
		likeness += 2 * int(each.path == earlier.path and not each.path.is_empty())
		likeness += int(each.id() == earlier.id())
		if likeness > most:
			most = likeness
			best = each
	return best


func _choose(chosen: ClipSet.Row) -> void:
	row = chosen
	timeline.time = Json.at(row.entry, ["start"], 0.0)
	_show_row()


func _show_row() -> void:
	player.show_row(_profile, row)
	add_menu.disabled = not row
	if not row:
		timeline.show_lanes([], 1)
		form.show_fields([], {})
		seek(0)
		return
	var facts := row.facts if row.facts else player.facts
	var duration: float = row.duration() if row.duration() else facts.get("duration", 0.0)
	var stage: String = row.path[2] if row.action else ""
	if stage == "combo" and row.path[3] == Json.listed(_clips.action_of(row).combo).size() - 1:
		stage = "last of the combo"
	timeline.show_lanes(Lanes.of(row.entry, facts, duration, stage), duration)
	add_menu.get_popup().set_item_disabled(Addition.CANCEL, not row.action)
	add_menu.get_popup().set_item_disabled(Addition.LAYER, not row.action)
	var fields := ClipFields.of_clip(facts, not row.action.is_empty())
	var values := row.entry.duplicate()
	if row.action:
		fields += ClipFields.of_action(_clips.layers())
		for key: String in _clips.action_of(row):
			values[ClipFields.ACTION + key] = _clips.action_of(row)[key]
		var layer := _clips.layer_of(row)
		fields += ClipFields.of_layer() if layer else []
		for key: String in layer:
			values[ClipFields.LAYER + key] = layer[key]
	form.show_fields(fields, values)
	seek(timeline.time)


func _toggle_playing() -> void:
	set_process(_play.button_pressed)
	_play.icon = Look.icon("Pause" if _play.button_pressed else "Play")


func _show_form() -> void:
	form.visible = _properties.button_pressed
	_lanes.visible = not form.visible


func _scrub(time: float) -> void:
	_play.button_pressed = false
	_toggle_playing()
	seek(time)


func _scroll_lanes(to: float) -> void:
	timeline.scroll = to
	timeline.queue_redraw()


func _fit_scroll_bars() -> void:
	var scroll := timeline.scroll
	_across.set_block_signals(true)
	_across.max_value = timeline.duration
	_across.page = timeline.seconds
	_across.value = timeline.first
	_across.set_block_signals(false)
	_across.modulate.a = float(timeline.seconds < timeline.duration)
	_down.max_value = maxf((timeline.lanes.size() + 1) * timeline.row_height(), timeline.size.y)
	_down.page = timeline.size.y
	_down.value = scroll
	_down.modulate.a = float(_down.max_value > _down.page)
	_scroll_lanes(_down.value)


func _write_lane(lane: Lanes.Lane) -> void:
	var entry := Lanes.applied(row.entry, timeline.lanes, lane, timeline.duration)
	_clips.change(row, "Edit " + lane.label, entry)


func _write_field(key: String, value: Variant) -> void:
	if key.begins_with(ClipFields.ACTION):
		_clips.change_action(row, key.trim_prefix(ClipFields.ACTION), value)
	elif key.begins_with(ClipFields.LAYER):
		_clips.change_layer(row, key.trim_prefix(ClipFields.LAYER), value)
	else:
		_clips.change(row, "Set Clip's " + key.capitalize(), ClipFields.put(row.entry, key, value))


func _ask_for_name(addition: int) -> void:
	prompt.ask("Add " + ADDITIONS[addition][0], ADDITIONS[addition][1], _add.bind(addition))


func _add(text: String, addition: Addition) -> void:
	if text.is_empty() and addition != Addition.CANCEL:
		return
	if addition == Addition.LAYER:
		_clips.put_on_layer(row, text)
		return
	if addition >= Addition.ACTION:
		var field: String = ["clips", "combo", "hold", "leave"][addition - Addition.ACTION]
		_clips.add_to_action(row, text, field)
		return
	if addition == Addition.CANCEL:
		text = ", ".join(
			Array(text.split(",", false)).map(func(s: String) -> String: return s.strip_edges())
		)
	var lane := Lanes.lane(["tags", "events", "events", "cancels"][addition], text)
	for other in timeline.lanes:
		if other.field == lane.field and other.is_called(lane.name):
			lane = other
	var now := floorf(minf(timeline.time, timeline.duration - Timeline.SHORTEST) * 100) / 100
	var span := Lanes.Span.new(0.0 if addition == Addition.TAG else now, timeline.duration)
	span.instant = addition == Addition.INSTANT
	lane.spans.append(span)
	_write_lane(lane)
