# Draws the jobs of jobs.json, and saves a picture of each.
extends SceneTree

func _initialize() -> void:
	var jobs: Array = JSON.parse_string(FileAccess.get_file_as_string("res://jobs.json"))
	RenderingServer.set_default_clear_color(Color8(32, 32, 32))
	for job: Dictionary in jobs:
		await shoot(job)
	quit()

func shoot(job: Dictionary) -> void:
	var view := SubViewport.new()
	view.size = Vector2i(job.size[0], job.size[1])
	view.own_world_3d = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var size := Vector2(view.size)
	var pivot := Vector2(job.pivot[0], job.pivot[1])
	var frame := Vector2(job.frame[0], job.frame[1])
	var loaded := load(job.path)
	var node: Node
	var material: ShaderMaterial
	if loaded is SpriteFrames:
		node = AnimatedSprite2D.new()
		node.sprite_frames = loaded
		node.centered = false
		node.play(job.get("clip", "default"))
		save_millis(loaded, node.animation)
	else:
		node = loaded.instantiate()
	view.add_child(node)
	if node is Node3D:
		var camera := Camera3D.new()
		camera.set_orthogonal(1.0, 0.1, 10.0)
		camera.position = Vector3((0.5 - pivot.x) * size.aspect(), 0.5 - pivot.y, 1.0)
		node.scale.x = size.aspect() / frame.aspect()
		view.add_child(camera)
		material = node.get_node("Picture").material_override
	elif node.has_node("Picture"):
		node.scale = size / frame
		node.position = size * Vector2(pivot.x, 1.0 - pivot.y)
		material = node.get_node("Picture").material
	if job.has("ages") and node.has_node("Player"):
		node.get_node("Player").autoplay = ""
	if job.has("rollover"):
		material.set_shader_parameter("time_rollover", job.rollover)
	if job.has("lifetime"):
		emit_one(node.get_node("Picture"), job.lifetime)
	root.add_child(view)
	for index in job.count:
		if job.has("ages"):
			material.set_shader_parameter("clock", 1)
			material.set_shader_parameter("age", job.ages[index])
		await RenderingServer.frame_post_draw
		view.get_texture().get_image().save_png("res://%s_%d.png" % [job.shot, index])
	view.queue_free()

# Puts one still particle in the place of a sprite.
func emit_one(picture: Sprite2D, lifetime: float) -> void:
	var particles := CPUParticles2D.new()
	particles.amount = 1
	particles.lifetime = lifetime
	particles.gravity = Vector2.ZERO
	particles.local_coords = true
	particles.texture = picture.texture
	particles.material = picture.material
	particles.material.set_shader_parameter("clock", 2)
	picture.self_modulate.a = 0.0
	picture.add_child(particles)

func save_millis(frames: SpriteFrames, clip: StringName) -> void:
	var millis := range(frames.get_frame_count(clip)).map(func(index: int) -> int:
		return roundi(1000 * frames.get_frame_duration(clip, index) / frames.get_animation_speed(clip)))
	FileAccess.open("res://millis.json", FileAccess.WRITE).store_string(JSON.stringify(millis))
