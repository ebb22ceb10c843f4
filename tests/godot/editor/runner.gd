@tool
extends EditorPlugin
## Runs the scripts that scripts.txt names, in order, once the editor has imported the project.


func _ready() -> void:
	# The add-on ignores this, and so must its bakes.
	OS.set_environment("PYTHONHOME", "/no/python/here")
	await EditorInterface.get_resource_filesystem().filesystem_changed
	# With no window manager the editor never has the focus, and would idle at ten frames a second.
	var pause := "interface/editor/unfocused_low_processor_mode_sleep_usec"
	EditorInterface.get_editor_settings().set_setting(pause, 10000)
	OS.low_processor_usage_mode_sleep_usec = 10000
	get_tree().root.mode = Window.MODE_WINDOWED
	get_tree().root.size = Vector2i(1600, 900)
	for file in FileAccess.get_file_as_string("res://addons/driver/scripts.txt").split(" "):
		var driver: Node = load("res://addons/driver/" + file).new()
		add_child(driver)
		await driver.idle()
		driver.find_plugins()
		await driver.run()
		print("@ran %s by %.1f s" % [file, Time.get_ticks_msec() / 1000.0])
	print("@finished")
	get_tree().quit()
