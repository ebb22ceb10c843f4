@tool
extends EditorDock
## Edits a .cels.json file as a graph.

const Look := preload("../widgets/look.gd")
const Json := preload("../widgets/json.gd")
const Form := preload("../widgets/form.gd")
const Notice := preload("../widgets/notice.gd")
const Document := preload("../widgets/document.gd")
const Documents := preload("../widgets/documents.gd")
const CelCanvas := preload("cel_canvas.gd")
const CelPicker := preload("cel_picker.gd")
const ArtDialog := preload("art_dialog.gd")
const CelPreview := preload("cel_preview.gd")
const LiveTrace := preload("live_trace.gd")

var documents := Documents.new()
var document: Document
var live := LiveTrace.new()
var canvas := CelCanvas.new()
var preview := CelPreview.new()
var form := Form.new()
var side := TabContainer.new()
var notice := Notice.new()
var graphs := OptionButton.new()
var source := OptionButton.new()
var parts := OptionButton.new()
var picker := CelPicker.new()
var _art_dialog := ArtDialog.new(false)
var _forms := []
var _editing: RefCounted = ClassDB.instantiate("MotionMatchCelEditing")
var _outline := {}
var _graph := ""
var _user: Node
var _title := Look.label()
var _save := Look.button("Save", "Save", "Save the edited files.", documents.save)


func _init() -> void:
	title = "Cel Graph"
	layout_key = "motion_match_cels"
	dock_icon = Look.icon("CelGraphNode")
	default_slot = DOCK_SLOT_BOTTOM
	available_layouts = DOCK_LAYOUT_HORIZONTAL | DOCK_LAYOUT_FLOATING
	global = false
	transient = true
	custom_minimum_size.y = Look.px(380)
	graphs.tooltip_text = "Which of the file's graphs to show."
	source.tooltip_text = "Whose trace is lit: the preview's, or that of a node in the running game."
	for menu: OptionButton in [graphs, source, parts]:
		menu.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	parts.fit_to_longest_item = false
	parts.clip_text = true
	var properties := Look.filled(VBoxContainer.new(), [parts, Look.expanding(form)])
	properties.name = "Properties"
	side.theme_type_variation = &"TabContainerInner"
	side.use_hidden_tabs_for_min_size = true
	Look.filled(side, [preview, properties])
	var bar := Look.filled(HBoxContainer.new(), [graphs, _title, source, _save])
	var split := Look.filled(
		HSplitContainer.new(), [Look.expanding(canvas, 2.6), Look.expanding(side)]
	)
	add_child(Look.filled(VBoxContainer.new(), [bar, notice, Look.expanding(split)]))
	for child: Node in [documents, picker, _art_dialog]:
		add_child(child)
	documents.changed.connect(refresh)
	visibility_changed.connect(refresh, CONNECT_DEFERRED)
	documents.saved.connect(_reload_resource)
	canvas.change_wanted.connect(_change)
	canvas.selection_changed.connect(_on_selected)
	graphs.item_selected.connect(func(index: int) -> void: _show_graph(graphs.get_item_text(index)))
	parts.item_selected.connect(_show_fields.unbind(1))
	form.edited.connect(_write_field)
	form.pressed.connect(_pick)
	canvas.cel_clicked.connect(_show_cel)
	_art_dialog.file_selected.connect(
		func(art: String) -> void: _write_field("atlas", _editing.name_for(document.path, art))
	)


func _process(delta: float) -> void:
	if not document or not is_visible_in_tree():
		return
	live.ask(document.path, _outline.get("name", ""), source.get_meta("node", ""))
	_list_sources(live.answer.get("nodes", []))
	preview.remote = live.answer if source.selected > 0 else {}
	canvas.light(preview.advance(delta))


## `user` is a CelGraphNode that plays it, or null.
func show_file(path: String, user: Node) -> void:
	var graph: String = user.graph_name if user else ""
	if document and [path, user] == [document.path, _user] and graph in ["", _graph]:
		return
	document = documents.open(path)
	_user = user
	_show_graph(graph)


func _show_graph(graph: String) -> void:
	_graph = graph
	refresh()
	canvas.show_start()


func refresh() -> void:
	# Boxes have no size to be laid out by while they are hidden.
	if not document or not is_visible_in_tree():
		return
	_user = _user if is_instance_valid(_user) else null
	var described: Dictionary = _editing.describe(document.data, _graph, document.path, _user)
	_outline = {} if document.problem else described
	_graph = _outline.get("name", _graph)
	graphs.clear()
	for graph: String in _outline.get("names", []):
		graphs.add_item(graph)
		if graph == _graph:
			graphs.select(graphs.item_count - 1)
	graphs.visible = graphs.item_count > 0
	_title.text = document.path.get_file() + ("(*)" if document.is_edited() else "")
	_title.tooltip_text = document.path
	_save.disabled = documents.unsaved().is_empty()
	var problems: Array = (
		[document.problem, _outline.get("notice", "")] + _outline.get("problems", [])
	)
	notice.text = "\n".join(
		problems.filter(func(text: String) -> bool: return text != "").slice(0, 20)
	)
	canvas.set_block_signals(true)
	canvas.show_outline(_outline, document.data)
	canvas.set_block_signals(false)
	var text := document.text() if _outline.get("sound") else ""
	preview.show_graph(document.path, text, _outline, _user)
	_list_parts(parts.selected)


## The first node is chosen when a game starts.
func _list_sources(nodes: Array) -> void:
	if nodes != source.get_meta("nodes", [null]):
		var wanted: String = source.get_meta("node", "")
		var stays_local: bool = source.selected == 0 and source.item_count > 1
		source.set_meta("nodes", nodes)
		source.clear()
		source.add_item("Preview")
		for path: String in nodes:
			source.add_icon_item(Look.icon("PlayRemote"), path.trim_prefix("/root/"))
		source.select(maxi(nodes.find(wanted) + 1, 1) if nodes and not stays_local else 0)
		source.visible = not nodes.is_empty()
	source.set_meta("node", nodes[source.selected - 1] if source.selected > 0 else "")


func _on_selected() -> void:
	_list_parts(0)
	if canvas.selected():
		side.current_tab = 1


func _list_parts(chosen: int) -> void:
	var box := canvas.selected()
	_forms = _editing.forms(box.about.place if box else "") if _outline else []
	parts.clear()
	for each: Dictionary in _forms:
		parts.add_item(each.label)
	if _forms:
		parts.select(chosen if chosen >= 0 and chosen < parts.item_count else 0)
	parts.disabled = parts.item_count <= 1
	_show_fields()


func _show_fields() -> void:
	var shown: Dictionary = _forms[parts.selected] if _forms else {"fields": [], "values": {}}
	form.show_fields(shown.fields, shown.values)


func _show_cel(box: GraphNode, index: int) -> void:
	for at in _forms.size() if box == canvas.selected() else 0:
		if _forms[at].part == ["cels", index] or _forms[at].get("cel") == box.about.cels[index]:
			parts.select(at)
			_show_fields()


func _pick(key: String) -> void:
	if key == "atlas":
		_art_dialog.popup_file_dialog()
		return
	var now: Variant = canvas.selected().about.cels if key == "cels" else null
	var write := func(value: Variant) -> void: _write_field(key, value)
	picker.ask("Choose " + key.capitalize(), _editing.choices(key == "tag"), now, write)


func _write_field(key: String, value: Variant) -> void:
	var box := canvas.selected()
	if box:
		_change(
			"Set " + key.capitalize(),
			"set",
			[box.about.path, _forms[parts.selected].part, key, value]
		)
	else:
		var data := document.data.duplicate(true)
		Json.put(data, _outline.home + [key], null if key == "fps" and not value else value)
		document.edit("Set " + key.capitalize(), data)


func _change(action: String, change: String, arguments: Array) -> void:
	var outcome: Dictionary = _editing.edit(document.data, _graph, change, arguments)
	if outcome.has("document"):
		document.edit(action, outcome.document)
	elif outcome.has("problem"):
		EditorInterface.get_editor_toaster().push_toast(
			outcome.problem, EditorToaster.SEVERITY_WARNING
		)
		refresh()


func _reload_resource(saved: Document) -> void:
	if ResourceLoader.has_cached(saved.path):
		ResourceLoader.get_cached_ref(saved.path).set_text(saved.text())
