@tool
## Turns a clip's entry into the timeline's lanes, and an edited lane back into the entry.

const Json := preload("../widgets/json.gd")
const WINDOWS := {
	"entry": "Entry", "protected": "Protected", "combo_window": "Combo", "warp": "Warp"
}
const COLORS := {
	"trim": Color("8da5f3"),
	"tags": Color("c38ef1"),
	"contacts": Color("6fcf97"),
	"no_entry": Color("fc7f7f"),
	"events": Color("ffca5f"),
	"cancels": Color("f2994a"),
}
const WINDOW_COLOR := Color("56ccf2")


class Span:
	var start: float
	var end: float
	var instant := false
	## The object that the file has for it, whose other fields are kept.
	var item := {}

	func _init(from: float, to: float) -> void:
		start = from
		end = to


class Lane:
	## The entry's field that it shows.
	var field: String
	## The tag, event or foot, or the actions that may cancel.
	var name: String
	var label: String
	var color: Color
	var spans: Array[Span] = []
	## The bake worked it out. Editing it writes it down.
	var guessed := false
	var holds_one := false

	## Tags are alike in any case, and with any spaces around them.
	static func key(of_field: String, text: String) -> String:
		return text.strip_edges().to_lower() if of_field == "tags" else text

	func is_called(text: String) -> bool:
		return key(field, name) == key(field, text)


static func of(entry: Dictionary, facts: Dictionary, duration: float, stage: String) -> Array[Lane]:
	var trim := lane("trim", "")
	var start: float = Json.at(entry, ["start"], facts.get("start", 0.0))
	trim.spans = [Span.new(start, Json.at(entry, ["end"], duration))]
	trim.spans[0].item = {"start": start}
	var lanes: Array[Lane] = [trim]
	for field: String in WINDOWS if stage else {}:
		# Warp windows that have names are edited in the file.
		if (field != "combo_window" or stage == "combo") and entry.get(field) is not Dictionary:
			lanes.append(_pairs(lane(field, ""), entry.get(field)))
	lanes.append_array(_named("cancels", entry, duration))
	lanes.append_array(_named("events", entry, duration))
	var declared := _named("tags", entry, duration)
	lanes.append_array(declared)
	for tag: String in (
		facts.get("guessed_tags", {}) if Json.at(entry, ["guess_tags"], true) else {}
	):
		if not declared.any(func(other: Lane) -> bool: return other.is_called(tag)):
			lanes.append(_pairs(lane("tags", tag), facts.guessed_tags[tag]))
			lanes[-1].guessed = true
	for foot: String in ["left", "right"]:
		var given: Variant = Json.at(entry, ["contacts", foot])
		var measured: Variant = Json.at(facts, ["contacts", foot])
		lanes.append(_pairs(lane("contacts", foot), measured if given == null else given))
		lanes[-1].guessed = given == null
	if not stage:
		lanes.append(_pairs(lane("no_entry", ""), entry.get("no_entry")))
	return lanes


static func lane(field: String, name: String) -> Lane:
	var made := Lane.new()
	made.field = field
	made.name = name
	made.color = COLORS.get(field, WINDOW_COLOR)
	made.holds_one = field == "trim" or WINDOWS.has(field)
	made.label = name if name else WINDOWS.get(field, field.capitalize())
	if field == "contacts":
		made.label = name.capitalize() + " Foot"
	elif field == "cancels":
		made.label = "Cancel: " + (name if name else "any")
	return made


## A copy of the entry in which `edited`, one of `lanes` or a new one, is written down.
static func applied(
	entry: Dictionary, lanes: Array[Lane], edited: Lane, duration: float
) -> Dictionary:
	entry = entry.duplicate(true)
	var pairs := edited.spans.map(func(span: Span) -> Array: return [span.start, span.end])
	pairs.sort()
	match edited.field:
		"trim":
			var kept := edited.spans[0] if edited.spans else Span.new(0, duration)
			var as_guessed: bool = not entry.has("start") and kept.start == kept.item.get("start")
			_put_ends(entry, Span.new(0, kept.end) if as_guessed else kept, duration)
		"contacts":
			Json.put(entry, ["contacts", edited.name], pairs)
		"no_entry":
			Json.put(entry, ["no_entry"], pairs if pairs else null)
		"tags", "events", "cancels":
			# Guessing is all or nothing, so changing one guess fixes the others too.
			for other in lanes:
				if other == edited or (edited.guessed and other.guessed and other.field == "tags"):
					_put_named(entry, other, duration)
			if edited not in lanes:
				_put_named(entry, edited, duration)
			if edited.guessed:
				entry.guess_tags = false
		_:
			Json.put(entry, [edited.field], pairs[0] if pairs else null)
	return entry


static func _pairs(made: Lane, written: Variant) -> Lane:
	var pairs := Json.listed(written)
	for pair: Variant in [pairs] if pairs and Json.is_number(pairs[0]) else pairs:
		made.spans.append(Span.new(Json.at(pair, [0], 0.0), Json.at(pair, [1], 0.0)))
	return made


static func _name_of(field: String, item: Variant) -> String:
	var key: String = {"tags": "tag", "events": "name", "cancels": "by"}[field]
	return Json.text_of(Json.spelt_out(item, key).get(key))


static func _named(field: String, entry: Dictionary, duration: float) -> Array[Lane]:
	var lanes: Dictionary[String, Lane] = {}
	for item: Variant in Json.listed(entry.get(field)):
		var name := _name_of(field, item)
		var span := Span.new(Json.at(item, ["start"], 0.0), Json.at(item, ["end"], duration))
		span.item = item if item is Dictionary else {}
		if Json.is_number(span.item.get("time")):
			span.instant = true
			span.start = span.item.time
			span.end = span.start
		lanes.get_or_add(Lane.key(field, name), lane(field, name)).spans.append(span)
	return lanes.values()


## The lane's items take the places of those that it had, so that the rest of the list stays put.
static func _put_named(entry: Dictionary, edited: Lane, duration: float) -> void:
	var items := edited.spans.map(func(span: Span) -> Variant: return _item(edited, span, duration))
	var list := []
	for old: Variant in Json.listed(entry.get(edited.field)):
		if not edited.is_called(_name_of(edited.field, old)):
			list.append(old)
		elif items:
			list.append(items.pop_front())
	Json.put(entry, [edited.field], list + items if list or items else null)


static func _item(edited: Lane, span: Span, duration: float) -> Variant:
	var item := span.item.duplicate(true)
	if edited.field != "cancels":
		item["tag" if edited.field == "tags" else "name"] = edited.name
	elif edited.name and not item.has("by"):
		item.by = Array(edited.name.split(", "))
	if span.instant:
		item.time = span.start
		return item
	_put_ends(item, span, duration)
	if edited.field != "tags":
		item.start = span.start
	return edited.name if item.keys() == ["tag"] and span.item.is_empty() else item


static func _put_ends(item: Dictionary, span: Span, duration: float) -> void:
	Json.put(item, ["start"], span.start if span.start > 0 else null)
	Json.put(item, ["end"], span.end if span.end < duration - 0.001 else null)
