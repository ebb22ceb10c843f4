@tool
extends "driver.gd"
## Reads the matcher's page in the built-in help.


func run() -> void:
	EditorInterface.get_script_editor().goto_help("class_name:MotionMatcherNode")
	await idle()
	await shot("help")
	var pages := EditorInterface.get_script_editor().find_children("*", "EditorHelp", true, false)
	var labels := pages[-1].find_children("*", "RichTextLabel", true, false)
	report("help", labels[0].get_parsed_text())
