extends NavigationRegion3D
## A hilly town: rolling ground, blocks of houses, a raised square, and their navigation mesh.

const Block := preload("res://lab/block.gd")
const GRID := preload("res://lab/grid.gdshader")
const HALF := 84
const CELL := 3
const BLOCK := 21.0


static func height(x: float, z: float) -> float:
	return 3.0 * sin(x / 19) * sin(z / 23) + 1.2 * sin(x / 9) * sin(z / 31)


## A place in the street, at one of the crossings.
static func crossing() -> Vector3:
	var x := (randi_range(-4, 3) + 0.5) * BLOCK + randf_range(-4, 4)
	var z := (randi_range(-4, 3) + 0.5) * BLOCK + randf_range(-4, 4)
	return Vector3(x, height(x, z), z)


func _ready() -> void:
	_add_ground()
	var random := RandomNumberGenerator.new()
	random.seed = 2
	for row in range(-3, 4):
		for column in range(-3, 4):
			var at := Vector3(column * BLOCK, height(column * BLOCK, row * BLOCK), row * BLOCK)
			var paint := StandardMaterial3D.new()
			paint.albedo_color = Color.from_hsv(random.randf_range(0.02, 0.13), 0.35, 0.85)
			if row or column:
				_add_block(Vector3(9, random.randf_range(9, 16), 9), at, paint)
			for step in 0 if row or column else 4:
				_add_block(Vector3(12 - 1.6 * step, 0.8 + 0.3 * step, 12 - 1.6 * step), at, paint)
	navigation_mesh = NavigationMesh.new()
	navigation_mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	navigation_mesh.agent_radius = 1.0
	navigation_mesh.agent_max_climb = 0.5
	navigation_mesh.detail_sample_max_error = 3.0
	bake_navigation_mesh(false)


func _add_ground() -> void:
	var builder := SurfaceTool.new()
	builder.begin(Mesh.PRIMITIVE_TRIANGLES)
	for z in range(-HALF, HALF, CELL):
		for x in range(-HALF, HALF, CELL):
			for corner: int in [0, 1, 2, 1, 3, 2]:
				var at := Vector2(x + CELL * (corner & 1), z + CELL * (corner >> 1))
				builder.add_vertex(Vector3(at.x, height(at.x, at.y), at.y))
	builder.generate_normals()
	var grass := ShaderMaterial.new()
	grass.shader = GRID
	grass.set_shader_parameter("color", Color(0.36, 0.42, 0.33))
	var ground := MeshInstance3D.new()
	ground.mesh = builder.commit()
	ground.material_override = grass
	add_child(ground)
	ground.create_trimesh_collision()


func _add_block(size: Vector3, at: Vector3, paint: Material) -> void:
	var block := Block.new()
	block.size = size
	block.position = at
	block.material = paint
	add_child(block)
