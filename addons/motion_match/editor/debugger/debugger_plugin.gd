@tool
extends EditorDebuggerPlugin
## Gives each debugging session a Motion Match tab, and passes messages between it and the game.

const Tab := preload("tab.gd")
const PREFIX := "motion_match"

var _tabs: Dictionary[int, Tab] = {}


func _has_capture(capture: String) -> bool:
	return capture == PREFIX


func _capture(message: String, data: Array, session_id: int) -> bool:
	return _tabs[session_id].receive(message.trim_prefix(PREFIX + ":"), data)


func _setup_session(session_id: int) -> void:
	var session := get_session(session_id)
	var tab := Tab.new()
	_tabs[session_id] = tab
	tab.sent.connect(_send.bind(session_id))
	session.stopped.connect(tab.forget_game)
	session.add_session_tab(tab)


func _send(message: String, data: Array, session_id: int) -> void:
	var session := get_session(session_id)
	if session.is_active():
		session.send_message("%s:%s" % [PREFIX, message], data)
