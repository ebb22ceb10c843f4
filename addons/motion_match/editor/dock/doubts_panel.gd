@tool
extends ScrollContainer
## What the bake was unsure of, with a button for each way to settle it.

signal settled

const Look := preload("../widgets/look.gd")
const Json := preload("../widgets/json.gd")
const Profile := preload("profile.gd")
const ClipSet := preload("clip_set.gd")

var _list := VBoxContainer.new()
var _shown := []


func _init() -> void:
	horizontal_scroll_mode = SCROLL_MODE_DISABLED
	add_child(Look.expanding(_list))


func show_profile(profile: Profile) -> void:
	var doubts: Array = profile.report.get("doubts", [])
	visible = not doubts.is_empty()
	if is_same(doubts, _shown):
		return
	_shown = doubts
	for old in _list.get_children():
		old.queue_free()
	for doubt: Dictionary in doubts:
		var text := Look.label("%s: %s" % [doubt.subject, doubt.message])
		text.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
		text.text_overrun_behavior = TextServer.OVERRUN_NO_TRIMMING
		text.add_theme_color_override("font_color", Look.color("warning_color"))
		var buttons := HFlowContainer.new()
		for answer: Dictionary in doubt.answers:
			var button := Look.button(answer.label, "", "", _settle.bind(profile, answer))
			button.theme_type_variation = &""
			buttons.add_child(button)
		Look.filled(_list, [text, buttons])


func _settle(profile: Profile, answer: Dictionary) -> void:
	if answer.clip:
		var clips := ClipSet.new(profile)
		for row in clips.rows:
			if row.facts.get("name") == answer.clip:
				if answer.leave_out:
					clips.set_used(row, false)
				else:
					clips.change(row, answer.label, _answered(row.entry, answer))
				break
	elif answer.skeleton:
		var animations := profile.part("animations")
		var path := ["skeletons", answer.skeleton]
		Json.put(animations, path, _answered(Json.at(animations, path, {}), answer))
		profile.edit("animations", answer.label, animations)
	else:
		profile.document.edit(answer.label, _answered(profile.document.data, answer))
	settled.emit()


func _answered(entry: Dictionary, answer: Dictionary) -> Dictionary:
	entry = entry.duplicate(true)
	for field: String in answer.fields:
		Json.put(entry, [field], answer.fields[field])
	return entry
