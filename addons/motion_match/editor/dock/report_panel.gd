@tool
extends Tree
## What `motion-match validate` would say, and what the bake guessed.

signal clip_wanted(clip: String, time: float)

const Look := preload("../widgets/look.gd")
const Profile := preload("profile.gd")

var _shown := {}


func _init() -> void:
	name = "Report"
	hide_root = true
	hide_folding = true
	columns = 2
	select_mode = SELECT_ROW
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	set_column_expand_ratio(1, 4)
	set_column_clip_content(0, true)
	item_activated.connect(func() -> void: clip_wanted.emit.callv(get_selected().get_metadata(0)))


func show_profile(profile: Profile) -> void:
	if is_same(profile.report, _shown):
		return
	_shown = profile.report
	clear()
	create_item()
	var findings: Array = _shown.get("findings", [])
	for finding: Dictionary in findings:
		var text: String = finding.message
		if finding.time != null:
			text = "At %.2f s, %s" % [finding.time, text]
		_add("StatusWarning", finding.place, text, finding.time if finding.time else 0.0)
	if _shown and findings.is_empty() and _shown.doubts.is_empty():
		_add("StatusSuccess", "", "The checks found nothing wrong.", 0)
	for guess: Dictionary in _shown.get("guesses", []):
		_add("NodeInfo", guess.subject, guess.text + ".", 0)


func _add(icon: String, subject: String, text: String, time: float) -> void:
	var item := get_root().create_child()
	item.set_icon(0, Look.icon(icon))
	item.set_text(0, subject if subject else "All clips")
	item.set_text(1, text.left(1).to_upper() + text.substr(1))
	item.set_autowrap_mode(1, TextServer.AUTOWRAP_WORD_SMART)
	item.set_metadata(0, [subject, time])
