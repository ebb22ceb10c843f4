@tool
extends ConfirmationDialog
## Picks a tag, a cel, or a run of cels, from pictures of them.

const Look := preload("../widgets/look.gd")
const Thumbnail := preload("thumbnail.gd")

var offered := _list("Art")
## Shown only for a run.
var chosen := _list("Chosen")
var _search := LineEdit.new()
var _hint := Look.label("Click a picture above to add it, or one below to take it out.")
var _pictures := {}
var _then: Callable


func _init() -> void:
	_search.placeholder_text = "Filter"
	_search.right_icon = Look.icon("Search")
	_search.text_changed.connect(_offer)
	add_child(
		Look.filled(
			VBoxContainer.new(),
			[_search, Look.expanding(offered, 2), _hint, Look.expanding(chosen)]
		)
	)
	offered.item_selected.connect(_on_picked)
	chosen.item_selected.connect(chosen.remove_item, CONNECT_DEFERRED)
	confirmed.connect(
		func() -> void: _then.call(range(chosen.item_count).map(chosen.get_item_text))
	)


## `choices` are pairs of a name and a texture. If `now` is an Array, `then` gets one; else a name.
func ask(heading: String, choices: Array, now: Variant, then: Callable) -> void:
	title = heading
	_then = then
	_pictures.clear()
	for choice: Array in choices:
		_pictures[choice[0]] = Thumbnail.cropped(choice[1])
		if choice[1]:
			offered.texture_filter = Thumbnail.filter_for(choice[1])
	chosen.texture_filter = offered.texture_filter
	chosen.clear()
	for cel: String in now if now is Array else []:
		chosen.add_item(cel, _pictures.get(cel))
	for control: Control in [chosen, _hint, get_ok_button()]:
		control.visible = now is Array
	_search.text = ""
	_offer("")
	popup_centered(Vector2(760, 520) * Look.px(1))


func _offer(filter: String) -> void:
	offered.clear()
	for cel: String in _pictures:
		if filter.is_empty() or cel.containsn(filter):
			offered.add_item(cel, _pictures[cel])


func _on_picked(index: int) -> void:
	if chosen.visible:
		chosen.add_item(offered.get_item_text(index), offered.get_item_icon(index))
		offered.deselect_all()
	else:
		hide()
		_then.call(offered.get_item_text(index))


static func _list(label: String) -> ItemList:
	var list := ItemList.new()
	list.accessibility_name = label
	list.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	list.icon_mode = ItemList.ICON_MODE_TOP
	list.max_columns = 0
	list.max_text_lines = 2
	list.fixed_icon_size = Vector2.ONE * Look.px(64)
	list.fixed_column_width = int(Look.px(108))
	return list
