//! Warming contestants up, and timing them in turns.

use std::time::{Duration, Instant};

use super::contestant::{Contestant, Stopwatch};
use super::workload::Workload;
use crate::error::Result;

/// A sample has as many rounds as it takes to last this long.
const SAMPLE: Duration = Duration::from_millis(5);
const FEWEST_SAMPLES: usize = 5;

/// The median time of a round for each contestant; `None` for one that cannot do the task.
///
/// Each warms up for half of `time`, and they then share `time` apiece. They take turns, so that
/// a slow moment of the machine falls on all alike.
///
/// # Errors
/// If a load goes wrong.
pub fn measure(
    workload: &Workload,
    contestants: &mut [&mut dyn Contestant],
    time: Duration,
) -> Result<Vec<Option<Duration>>> {
    let mut samplers = Vec::new();
    for contestant in contestants {
        samplers.push(contestant.prepare(workload)?.map(|stopwatch| Sampler::warm(stopwatch, time / 2)).transpose()?);
    }
    let deadline = Instant::now() + time * samplers.iter().flatten().count() as u32;
    let (mut turns, mut rng) = (0, fastrand::Rng::with_seed(0));
    let mut order: Vec<_> = samplers.iter_mut().flatten().collect();
    while turns < FEWEST_SAMPLES || Instant::now() < deadline {
        // A JVM's own threads go on for a while after its turn, so no one may always come next.
        rng.shuffle(&mut order);
        order.iter_mut().try_for_each(|sampler| sampler.sample())?;
        turns += 1;
    }
    Ok(samplers.into_iter().map(|sampler| sampler.map(Sampler::median)).collect())
}

struct Sampler<'a> {
    stopwatch: Stopwatch<'a>,
    rounds: u32,
    samples: Vec<Duration>,
}

impl<'a> Sampler<'a> {
    fn warm(mut stopwatch: Stopwatch<'a>, time: Duration) -> Result<Self> {
        let (start, mut rounds) = (Instant::now(), 1_u32);
        loop {
            if stopwatch(rounds.into())? < SAMPLE && rounds < 1 << 20 {
                rounds *= 2;
            } else if start.elapsed() >= time {
                return Ok(Self { stopwatch, rounds, samples: Vec::new() });
            }
        }
    }

    fn sample(&mut self) -> Result<()> {
        self.samples.push((self.stopwatch)(self.rounds.into())? / self.rounds);
        Ok(())
    }

    fn median(mut self) -> Duration {
        self.samples.sort_unstable();
        self.samples[self.samples.len() / 2]
    }
}
