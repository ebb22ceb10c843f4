@tool
extends VBoxContainer
## Every clip in the sources: those in use, each action's, and those left out.

signal chosen(row: ClipSet.Row)
signal toggled(row: ClipSet.Row, used: bool)

const Look := preload("../widgets/look.gd")
const ClipSet := preload("clip_set.gd")

var tree := Tree.new()
var filter := LineEdit.new()
var _rows: Array[ClipSet.Row] = []
var _selected: ClipSet.Row
var _collapsed := {}
var _filling := false


func _init() -> void:
	custom_minimum_size.x = Look.px(290)
	filter.placeholder_text = "Filter Clips"
	filter.right_icon = Look.icon("Search")
	filter.clear_button_enabled = true
	filter.text_changed.connect(_fill.unbind(1))
	tree.hide_root = true
	tree.columns = 3
	tree.select_mode = Tree.SELECT_ROW
	tree.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	tree.scroll_horizontal_enabled = false
	tree.set_column_expand(1, false)
	tree.set_column_custom_minimum_width(1, int(Look.px(48)))
	tree.set_column_expand(2, false)
	tree.set_column_custom_minimum_width(2, int(Look.px(30)))
	tree.add_theme_constant_override("item_margin", int(Look.px(8)))
	tree.item_selected.connect(_on_selected)
	tree.item_edited.connect(_on_toggled)
	tree.item_collapsed.connect(
		func(item: TreeItem) -> void: _collapsed[item.get_text(0)] = item.collapsed
	)
	Look.filled(self, [filter, Look.expanding(tree)])


func show_rows(rows: Array[ClipSet.Row], selected: ClipSet.Row) -> void:
	var moved := selected and (not _selected or selected.id() != _selected.id())
	_rows = rows
	_selected = selected
	_fill()
	if moved:
		tree.ensure_cursor_is_visible.call_deferred()


func _fill() -> void:
	_filling = true
	tree.clear()
	var root := tree.create_item()
	var groups := {}
	for used: bool in [true, false]:
		for row in _rows:
			if row.used != used or (filter.text and not row.label.containsn(filter.text)):
				continue
			var title := (
				"Action: " + row.action if row.action else "Locomotion" if used else "Left Out"
			)
			if not groups.has(title):
				groups[title] = _add_group(root, title)
			_add_row(groups[title], row)
	_filling = false


func _add_group(root: TreeItem, title: String) -> TreeItem:
	var group := root.create_child()
	group.set_text(0, title)
	group.collapsed = _collapsed.get(title, false)
	for column in 3:
		group.set_selectable(column, false)
		group.set_custom_bg_color(column, Look.color("prop_subsection"))
	return group


func _add_row(group: TreeItem, row: ClipSet.Row) -> void:
	var item := group.create_child()
	item.set_metadata(0, row)
	item.set_text(0, row.label)
	item.set_tooltip_text(
		0, "%s\n%.2f s. %s" % [row.label, row.duration(), row.source.get("reason", "")]
	)
	item.set_icon(0, Look.icon("Loop" if row.facts.get("loop") else "Animation"))
	item.set_custom_color(1, Look.faded(0.55))
	item.set_text_alignment(1, HORIZONTAL_ALIGNMENT_RIGHT)
	if row.facts:
		item.set_text(1, "%.1f" % row.facts.pace)
		item.set_tooltip_text(1, "%.2f m/s" % row.facts.pace)
	if not row.used:
		item.set_custom_color(0, Look.faded(0.55))
		item.set_icon_modulate(0, Color(1, 1, 1, 0.5))
	item.set_cell_mode(2, TreeItem.CELL_MODE_CHECK)
	item.set_checked(2, row.used)
	item.set_editable(2, true)
	item.set_tooltip_text(2, "Leave Out" if row.used else "Use for Locomotion")
	if row == _selected:
		item.select(0)


func _on_selected() -> void:
	if not _filling:
		_selected = tree.get_selected().get_metadata(0)
		chosen.emit(_selected)


func _on_toggled() -> void:
	var row: ClipSet.Row = tree.get_edited().get_metadata(0)
	# A Tree may not be refilled while it handles a click.
	toggled.emit.call_deferred(row, not row.used)
