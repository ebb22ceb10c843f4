@tool
extends "driver.gd"
## Runs a game from the editor, and records, scrubs and saves it in the debugger's tab.


func run() -> void:
	var tab := _find(get_tree().root, "tab.gd")
	var debugger: Control = tab
	while debugger.get_class() != "EditorDebuggerNode":
		debugger = debugger.get_parent()
	EditorInterface.play_custom_scene("res://game.tscn")
	var choice: OptionButton = tab.find_children("*", "OptionButton", true, false)[0]
	await until(func() -> bool: return choice.item_count > 1, "the list of characters")
	debugger.call("make_visible")
	(tab.get_parent() as TabContainer).current_tab = tab.get_index()
	report("listed", choice.get_item_text(1))
	choice.select(1)
	choice.item_selected.emit(1)

	var table := _find(tab, "candidates.gd")
	await until(func() -> bool: return table.report.get("clip") == "run", "a report of running")
	await click(control(tab, "|<"))
	await until(func() -> bool: return table.report.scrubbing, "scrubbing")
	report("switch", table.report)
	await shot("debugger_tab")

	var dialog: EditorFileDialog = tab.find_children("*", "EditorFileDialog", false, false)[0]
	var path := ProjectSettings.globalize_path("res://run.mmrec")
	dialog.file_selected.emit(path)
	await until(func() -> bool: return FileAccess.file_exists(path), "the recording")
	await click(control(tab, "Resume"))
	await until(func() -> bool: return not table.report.scrubbing, "the game to go on")
	EditorInterface.stop_playing_scene()
	await until(func() -> bool: return choice.disabled, "the game to end")


func _find(under: Node, file: String) -> Node:
	for node in under.find_children("*", "Control", true, false):
		if node.get_script() and node.get_script().resource_path.get_file() == file:
			return node
	return null
