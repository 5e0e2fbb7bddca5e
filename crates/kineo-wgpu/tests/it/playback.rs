//! The real WGSL picks the same frame as its Rust twin.

use bytemuck::{Pod, Zeroable};
use fastrand::Rng;
use kineo_core::gpu::{PLAYBACK_WGSL, Tables};
use kineo_core::*;
use wgpu::util::DeviceExt;

use crate::device::{DEVICE, encoder, read_back};

const SHADER: &str = "
    struct Question { time: array<u32, 2>, playhead: Playhead, clip: u32 }
    @group(0) @binding(0) var<storage> keys: array<Key>;
    @group(0) @binding(1) var<storage> tables: array<KeyTable>;
    @group(0) @binding(2) var<storage> questions: array<Question>;
    @group(0) @binding(3) var<storage, read_write> answers: array<Frame>;

    @compute @workgroup_size(64)
    fn answer(@builtin(global_invocation_id) id: vec3u) {
        if id.x < arrayLength(&questions) {
            let asked = questions[id.x];
            answers[id.x] = frame_at(tables[asked.clip], asked.playhead, vec2u(asked.time[0], asked.time[1]));
        }
    }";

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
struct Question {
    ticks: i64,
    playhead: Playhead,
    clip: u32,
}

const YEAR: i64 = 31_536_000 * Time::TICKS_PER_SECOND;

/// Speeds as fractions.
const SPEEDS: [(i128, i128); 5] = [(1, 1), (37, 100), (5, 2), (1, 3), (1000, 1)];

/// The first tick of each frame in two cycles about `age`, worked out with no playhead.
fn boundaries(clip: &Clip, (faster, slower): (i128, i128), age: i64) -> Vec<i64> {
    let units = i128::from(clip.unit_rate().numerator()) * faster;
    let ticks =
        i128::from(clip.unit_rate().denominator()) * i128::from(Time::TICKS_PER_SECOND) * slower;
    let cycle_units = i128::from(clip.table().units);
    let cycle = i128::from(age) * units / ticks / cycle_units;
    let starts = (cycle - 1..=cycle).flat_map(|cycle| {
        clip.keys().iter().map(move |key| cycle * cycle_units + i128::from(key.start))
    });
    starts.map(|unit| (unit * ticks + units - 1).div_euclid(units) as i64).collect()
}

/// Every boundary and a tick either side: about age 0, the end, 2³² ticks, a year and 90 years.
fn questions(clip: &Clip, index: u32, rng: &mut Rng) -> Vec<Question> {
    let mut questions = Vec::new();
    for speed @ (faster, slower) in SPEEDS {
        let begin = [0, rng.i64(-999_999..999_999), YEAR, -YEAR][rng.usize(..4)];
        let playhead =
            clip.playhead(Time::from_ticks(begin), faster as f64 / slower as f64).unwrap();
        let end = clip.end().unwrap_or(clip.cycle()).ticks() * slower as i64 / faster as i64;
        for age in [0, end, 1 << 32, YEAR, -YEAR, 90 * YEAR] {
            let ages =
                boundaries(clip, speed, age).into_iter().flat_map(|tick| tick - 1..=tick + 1);
            questions.extend(ages.map(|age| Question {
                ticks: begin + age,
                playhead,
                clip: index,
            }));
        }
    }
    let playhead = clip.playhead(Time::ZERO, 0.0).unwrap();
    questions.extend([-1, 0, YEAR].map(|ticks| Question { ticks, playhead, clip: index }));
    questions
}

fn ask_the_gpu(clips: &[Clip], questions: &[Question]) -> Vec<Option<Frame>> {
    let mut tables = Tables::default();
    clips.iter().for_each(|clip| tables.add_clip(clip));
    let source = wgpu::ShaderSource::Wgsl([PLAYBACK_WGSL, SHADER].concat().into());
    let pipeline = DEVICE.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &DEVICE.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let contents: [&[u8]; 4] = [
        bytemuck::cast_slice(&tables.keys),
        bytemuck::cast_slice(&tables.clips),
        bytemuck::cast_slice(questions),
        &vec![0; 16 * questions.len()],
    ];
    let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
    let buffers = contents.map(|contents| {
        DEVICE.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
    });
    let entries = [0, 1, 2, 3].map(|binding| wgpu::BindGroupEntry {
        binding,
        resource: buffers[binding as usize].as_entire_binding(),
    });
    let layout = &pipeline.get_bind_group_layout(0);
    let bind_group = DEVICE.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &entries,
    });

    let mut encoder = encoder();
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &bind_group, &[]);
    pass.dispatch_workgroups(questions.len().div_ceil(64) as u32, 1, 1);
    drop(pass);
    let answers = &buffers[3];
    let bytes = read_back(encoder, answers.size(), |encoder, buffer| {
        encoder.copy_buffer_to_buffer(answers, 0, buffer, 0, None);
    });
    let answers: Vec<[u32; 4]> = bytemuck::pod_collect_to_vec(&bytes);
    let frame = |[cell, next, direction, blend]: [u32; 4]| {
        let direction = direction.cast_signed();
        (cell != u32::MAX).then_some(Frame { cell, next, direction, blend: f32::from_bits(blend) })
    };
    answers.into_iter().map(frame).collect()
}

#[test]
fn the_shader_picks_rusts_frame_at_every_boundary_and_a_year_on() {
    let rng = &mut Rng::with_seed(1);
    let mut clips: Vec<Clip> = (0..300).map(|_| kineo_testing::random_clip(rng, 4096)).collect();
    // Long tables, and a cycle of nearly 2³² units, which fills every word of the product.
    let uneven = (0..1000).map(|_| Time::from_ticks(rng.i64(1..8_000_000))).collect();
    let uneven = ClipSettings { pace: Pace::Durations(uneven), ..ClipSettings::of(0..1000) };
    clips.extend([ClipSettings::of(0..1024), uneven].map(|settings| Clip::new(settings).unwrap()));
    let questions: Vec<_> =
        (0..).zip(&clips).flat_map(|(index, clip)| questions(clip, index, rng)).collect();

    let answers = ask_the_gpu(&clips, &questions);
    assert!(answers.len() > 500_000 && answers.contains(&None), "{}", answers.len());
    for (question, answer) in questions.iter().zip(answers) {
        let table = clips[question.clip as usize].table();
        let expected = table.frame(&question.playhead, Time::from_ticks(question.ticks));
        let cells = |frame: Frame| (frame.cell, frame.next, frame.direction);
        assert_eq!(answer.map(cells), expected.map(cells), "{question:?}");
        // A GPU's division may be a few bits out.
        let error = answer.zip(expected).map_or(0.0, |(a, b)| (a.blend - b.blend).abs());
        assert!(error < 1e-6, "{question:?}: {answer:?} for {expected:?}");
    }
}
