@tool
extends VBoxContainer
## Shows a MotionDebugger's reports. The overlay has a tall one, and the editor's tab a wide one.

signal commanded(command: String, value: Variant)

const Candidates := preload("candidates.gd")
const History := preload("history.gd")
const Palette := preload("palette.gd")
const Timeline := preload("timeline.gd")

## The row of buttons, to which the owner may add.
var bar := HBoxContainer.new()

var _scrubbing := false
var _pause: Button
var _clock := Label.new()
var _whole := HSlider.new()
var _playing := Label.new()
var _reason := Label.new()
var _notice := Label.new()
var _timeline := Timeline.new()
var _candidates := Candidates.new()
var _history := History.new()


func _init(wide: bool) -> void:
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	size_flags_vertical = SIZE_EXPAND_FILL
	_build_bar(wide)
	_timeline.picked.connect(_scrub)
	_history.picked.connect(_scrub)
	_playing.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_reason.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_reason.mouse_filter = MOUSE_FILTER_PASS
	_notice.autowrap_mode = TextServer.AUTOWRAP_ARBITRARY
	_notice.hide()
	if wide:
		_lay_out_wide()
	else:
		_add(self, [_playing, _reason, _candidates, _history, _timeline, _whole, bar, _key()])
		add_child(_notice)


func show_report(json: String) -> void:
	var report: Dictionary = JSON.parse_string(json) if json else {}
	for part: Control in [_timeline, _candidates, _history]:
		part.report = report
	_scrubbing = report.get("scrubbing", false)
	_pause.text = "Resume" if _scrubbing else "Pause"
	if report.is_empty():
		for label: Label in [_playing, _reason, _clock]:
			label.text = ""
		return
	_playing.text = "%s at %.2f s" % [report.clip, report.time]
	_reason.text = report.reason
	_reason.modulate = Palette.REFUSED if report.filter_unmet else Color(1, 1, 1, 0.7)
	if report.filter_unmet:
		_reason.text = "The tags and excluded clips leave nothing, and are ignored."
	_reason.tooltip_text = _reason.text
	_clock.text = "%.2f s" % report.seconds
	_whole.set_block_signals(true)
	_whole.max_value = report.end
	_whole.min_value = report.start
	_whole.value = report.seconds
	_whole.set_block_signals(false)
	_whole.queue_redraw()


## It goes when the next button is pressed.
func show_notice(text: String) -> void:
	_notice.text = text
	_notice.visible = not text.is_empty()


func add_button(text: String, tip: String, pressed: Callable) -> Button:
	var button := Button.new()
	button.text = text
	button.tooltip_text = tip
	button.focus_mode = FOCUS_NONE
	button.pressed.connect(show_notice.bind(""))
	button.pressed.connect(pressed)
	bar.add_child(button)
	return button


func _build_bar(wide: bool) -> void:
	_pause = add_button("Resume", "Pause the game to scrub, or go on", _pause_or_resume)
	add_button("|<", "The switch before", commanded.emit.bind("step_switches", -1))
	add_button("<", "The frame before", commanded.emit.bind("step", -1))
	add_button(">", "The next frame", commanded.emit.bind("step", 1))
	add_button(">|", "The next switch", commanded.emit.bind("step_switches", 1))
	_whole.step = 0
	_whole.scrollable = false
	_whole.focus_mode = FOCUS_NONE
	_whole.tooltip_text = "The whole recording"
	_whole.size_flags_horizontal = SIZE_EXPAND_FILL
	_whole.size_flags_vertical = SIZE_SHRINK_CENTER
	_whole.value_changed.connect(_scrub)
	bar.add_child(_clock)
	if wide:
		bar.add_child(_whole)
	else:
		_clock.size_flags_horizontal = SIZE_EXPAND_FILL
		add_button("Save", "Save it for motion-match replay", commanded.emit.bind("save", ""))
	_pause.ready.connect(func() -> void: _pause.custom_minimum_size = _pause.get_minimum_size())


func _lay_out_wide() -> void:
	var scroll := ScrollContainer.new()
	scroll.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	scroll.size_flags_horizontal = SIZE_EXPAND_FILL
	scroll.size_flags_stretch_ratio = 1.3
	scroll.add_child(_candidates)
	var side := _add(VBoxContainer.new(), [_playing, _reason, _history, _key()])
	side.size_flags_horizontal = SIZE_EXPAND_FILL
	_history.size_flags_vertical = SIZE_EXPAND_FILL
	var columns := _add(HSplitContainer.new(), [scroll, side])
	columns.size_flags_vertical = SIZE_EXPAND_FILL
	_add(self, [bar, _timeline, _notice, columns])


## What the colours of the lines in the game mean.
func _key() -> Control:
	var key := HFlowContainer.new()
	key.add_theme_constant_override("h_separation", 12)
	for meaning: String in Palette.LINES:
		var label := Label.new()
		label.text = meaning
		label.add_theme_color_override("font_color", Palette.LINES[meaning])
		key.add_child(label)
	return key


func _add(parent: Control, children: Array[Control]) -> Control:
	for child in children:
		parent.add_child(child)
	return parent


func _pause_or_resume() -> void:
	commanded.emit("resume" if _scrubbing else "step", 0)


func _scrub(seconds: float) -> void:
	commanded.emit("scrub", seconds)
