extends RefCounted
## Ways to dress a model. Each is drawn by a crowd, then by Godot's own skeleton in the same pose.

var _body: MeshInstance3D
var _skeleton: Skeleton3D


func draw(tree: SceneTree, character: String, looks: Array) -> void:
	tree.root.size = Vector2i(240, 240)
	var camera := Camera3D.new()
	var sun := DirectionalLight3D.new()
	sun.rotation = Vector3(-0.6, 0.5, 0)
	sun.shadow_enabled = true
	sun.directional_shadow_mode = DirectionalLight3D.SHADOW_ORTHOGONAL
	sun.directional_shadow_max_distance = 5
	RenderingServer.directional_shadow_atlas_set_size(512, true)
	camera.environment = Environment.new()
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color(0.4, 0.4, 0.4)
	tree.root.add_child(camera)
	tree.root.add_child(sun)
	camera.look_at_from_position(Vector3(5, 3.3, 2), Vector3(5, 3.1, 0))
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_file("res://%s.glb" % character, state)
	var imported := document.generate_scene(state, 60)
	for look: String in looks:
		var model: Node3D = imported.duplicate()
		_skeleton = model.find_children("*", "Skeleton3D", true, false)[0]
		_body = model.find_children("*", "MeshInstance3D", true, false)[0]
		call(look)
		await _draw_both(tree, character, model, look)
	imported.free()


func _draw_both(tree: SceneTree, character: String, model: Node3D, look: String) -> void:
	for node in model.find_children("*", "", true, false):
		node.owner = model
	var scene := PackedScene.new()
	scene.pack(model)
	var crowd := MotionCrowd3D.new()
	crowd.database = load("res://%s.mmdb" % character)
	crowd.model = scene
	crowd.count = 3
	crowd.position = Vector3(2, 1, 0)
	crowd.rotation.y = PI / 2
	crowd.blend_halflife = 0
	for setting: String in ["foot_lock", "ground_placement", "stride_warping", "orientation_warping"]:
		crowd.set(setting, false)
	tree.root.add_child(crowd)
	crowd.place(0, Vector3(0, 0, 50))
	crowd.place(1, Vector3(0, 0, 60))
	crowd.place(2, Vector3(0, 1, 3), -0.9)
	crowd.play_action(2, "attack")
	crowd.hide()
	for frame in 4:
		await tree.process_frame
	crowd.time_scale = 0
	crowd.show()
	await _save(tree, look + "-crowd")

	tree.root.add_child(model)
	model.position = crowd.transform * crowd.get_positions()[2]
	model.rotation.y = crowd.rotation.y + crowd.get_yaws()[2]
	var player: AnimationPlayer = model.get_node("AnimationPlayer")
	player.play(crowd.get_clip(2), 0, 0)
	player.seek(crowd.get_time(2), true)
	crowd.free()
	await _save(tree, look + "-skeleton")
	model.free()


func _save(tree: SceneTree, name: String) -> void:
	await tree.process_frame
	await RenderingServer.frame_post_draw
	tree.root.get_texture().get_image().save_png("res://%s.png" % name)


func plain() -> void:
	pass


func no_material() -> void:
	_rebuild(func(_arrays: Array) -> void: pass)


## The last two weights pull each vertex towards an arm, so four alone would draw another shape.
func eight_weights() -> void:
	var hand := 0
	while _body.skin.get_bind_bone(hand) != _skeleton.find_bone("RightLowerArm"):
		hand += 1
	var widen := func(arrays: Array) -> void:
		var bones := PackedInt32Array()
		var weights := PackedFloat32Array()
		for first in range(0, arrays[Mesh.ARRAY_BONES].size(), 4):
			bones += arrays[Mesh.ARRAY_BONES].slice(first, first + 4) + PackedInt32Array([0, 1, hand, hand])
			for weight: float in arrays[Mesh.ARRAY_WEIGHTS].slice(first, first + 4):
				weights.append(0.8 * weight)
			weights += PackedFloat32Array([0.02, 0.02, 0.08, 0.08])
		arrays[Mesh.ARRAY_BONES] = bones
		arrays[Mesh.ARRAY_WEIGHTS] = weights
	_rebuild(widen, Mesh.ARRAY_FLAG_USE_8_BONE_WEIGHTS)


func blend_shape() -> void:
	var mesh := ArrayMesh.new()
	mesh.blend_shape_mode = Mesh.BLEND_SHAPE_MODE_NORMALIZED
	mesh.add_blend_shape("stout")
	var arrays := _body.mesh.surface_get_arrays(0)
	var shape := []
	shape.resize(Mesh.ARRAY_MAX)
	shape[Mesh.ARRAY_VERTEX] = Transform3D().scaled(Vector3(1, 1, 3)) * arrays[Mesh.ARRAY_VERTEX]
	shape[Mesh.ARRAY_NORMAL] = arrays[Mesh.ARRAY_NORMAL]
	shape[Mesh.ARRAY_TANGENT] = arrays[Mesh.ARRAY_TANGENT]
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [shape])
	_body.mesh = mesh
	_body.set_blend_shape_value(0, 0.7)


func beside_the_skeleton() -> void:
	_body.owner = null
	_body.reparent(_skeleton.get_parent(), false)
	_body.skeleton = _body.get_path_to(_skeleton)
	_body.basis = Basis(Vector3.UP, 0.5).scaled(Vector3(1.4, 1, 1))
	_body.position.x = 0.2


func mirrored_prop() -> void:
	var holder := BoneAttachment3D.new()
	holder.bone_name = "Chest"
	_skeleton.add_child(holder)
	var prop := MeshInstance3D.new()
	prop.mesh = TorusMesh.new()
	prop.transform = Transform3D(Basis(Vector3.RIGHT, 1).scaled(Vector3(-0.6, 0.2, 0.4)), Vector3.ZERO)
	prop.material_override = _shaded("own_space")
	holder.add_child(prop)
	var distant: MeshInstance3D = prop.duplicate()
	distant.mesh = BoxMesh.new()
	distant.position.y = 0.5
	distant.visibility_range_begin = 30
	holder.add_child(distant)


func includes() -> void:
	_body.material_override = _shaded("includes")
	_body.material_override.set_shader_parameter("swell", 0.03)
	_body.set_instance_shader_parameter("team", Color.ORANGE)


func eight_weights_and_includes() -> void:
	eight_weights()
	includes()


func world_space() -> void:
	_body.material_override = _shaded("world_space")


func own_space() -> void:
	_body.material_override = _shaded("own_space")


## As Mixamo's are: the skeleton is a hundred times the size, and its node scales it down.
func in_centimetres() -> void:
	_skeleton.scale = Vector3.ONE / 100
	_skeleton.motion_scale = 100
	for bone in _skeleton.get_bone_count():
		var rest := _skeleton.get_bone_rest(bone)
		_skeleton.set_bone_rest(bone, Transform3D(rest.basis, 100 * rest.origin))
	_skeleton.reset_bone_poses()
	_body.skin = _body.skin.duplicate()
	for bind in _body.skin.get_bind_count():
		_body.skin.set_bind_pose(bind, _body.skin.get_bind_pose(bind).scaled(Vector3.ONE * 100))
	_body.material_override = _standard({grow = true, grow_amount = 3})


func own_transform() -> void:
	_body.material_override = _shaded("own_transform")


func visual_shader() -> void:
	var graph := VisualShader.new()
	var sample := VisualShaderNodeTexture.new()
	sample.texture = _flat(Color.GREEN)
	graph.add_node(VisualShader.TYPE_FRAGMENT, sample, Vector2.ZERO, 2)
	graph.connect_nodes(VisualShader.TYPE_FRAGMENT, 2, 0, VisualShader.NODE_ID_OUTPUT, 0)
	_body.material_override = ShaderMaterial.new()
	_body.material_override.shader = graph


func toon_with_outline() -> void:
	var outline := _standard(
		{albedo_color = Color.RED, shading_mode = 0, cull_mode = 1, grow = true, grow_amount = 0.03}
	)
	_body.material_override = _standard(
		{diffuse_mode = 3, specular_mode = 1, roughness = 0.2, rim_enabled = true, next_pass = outline}
	)
	_body.material_override.albedo_color = Color(0.3, 0.4, 0.1)
	_body.material_overlay = _standard({albedo_color = Color.BLUE, blend_mode = 1})


func stencil_outline() -> void:
	_body.material_override = _standard(
		{stencil_mode = 1, stencil_color = Color.RED, stencil_outline_thickness = 0.04}
	)


func glass() -> void:
	_body.material_override = _standard({albedo_color = Color(0, 1, 1, 0.4), transparency = 4})


func cut_out_and_faded() -> void:
	_body.material_override = _standard({distance_fade_mode = 3, distance_fade_max_distance = 4})
	_body.material_override.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR
	_body.material_override.alpha_antialiasing_mode = 1


func packed_channels() -> void:
	var orm := {orm_texture = _flat(Color(0.1, 0.4, 0.7)), ao_enabled = true, ao_light_affect = 0.5}
	_body.material_override = _standard(orm, ORMMaterial3D.new())


func layered() -> void:
	_rebuild(_map_textures)
	_body.material_override = _standard(
		{
			vertex_color_use_as_albedo = true,
			vertex_color_is_srgb = true,
			albedo_texture = _flat(Color(0.9, 0.7, 0.5)),
			normal_enabled = true,
			normal_texture = _flat(Color(0.8, 0.3, 1)),
			emission_enabled = true,
			emission = Color(0.3, 0, 0),
			clearcoat_enabled = true,
			anisotropy_enabled = true,
			anisotropy = 0.8,
			backlight_enabled = true,
			backlight = Color.BLUE,
			roughness_texture = _flat(Color(1, 0.5, 0)),
			roughness_texture_channel = 1,
			ao_enabled = true,
			ao_texture = _flat(Color(0.3, 1, 1)),
			detail_enabled = true,
			detail_albedo = _flat(Color(0, 1, 0, 0.4)),
		}
	)


func _map_textures(arrays: Array) -> void:
	var colors := PackedColorArray()
	var tangents := PackedFloat32Array()
	for normal: Vector3 in arrays[Mesh.ARRAY_NORMAL]:
		var along := normal.cross(Vector3(0.1, 1, 0.2)).normalized()
		colors.append(Color(0.5, 0.8, 0.6))
		tangents += PackedFloat32Array([along.x, along.y, along.z, 1])
	arrays[Mesh.ARRAY_COLOR] = colors
	arrays[Mesh.ARRAY_TANGENT] = tangents


func _rebuild(change: Callable, flags := 0) -> void:
	var mesh := ArrayMesh.new()
	for surface in _body.mesh.get_surface_count():
		var arrays := _body.mesh.surface_get_arrays(surface)
		change.call(arrays)
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [], {}, flags)
	_body.mesh = mesh


func _shaded(name: String) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = load("res://shaders/%s.gdshader" % name)
	return material


func _standard(values: Dictionary, material: BaseMaterial3D = StandardMaterial3D.new()) -> Material:
	for name: String in values:
		material.set(name, values[name])
	return material


func _flat(color: Color) -> Texture2D:
	var image := Image.create_empty(4, 4, false, Image.FORMAT_RGBA8)
	image.fill(color)
	return ImageTexture.create_from_image(image)
