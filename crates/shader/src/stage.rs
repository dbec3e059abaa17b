use std::time::Duration;

use effects::Field;
use effects::code::{CodeError, Moment, Stage};

use crate::canvas::Canvas;
use crate::compile::compile;
use crate::explain::in_code;
use crate::gpu::Gpu;
use crate::guard::MOST_SOFTWARE_LOOPS;
use crate::program::Program;

/// Runs live code on a graphics device of its own.
pub struct Shader {
    patience: Duration,
    /// The running program last, and before it the one to fall back on.
    programs: Vec<Program>,
    canvas: Option<Canvas>,
    gpu: Option<Gpu>,
}

impl Default for Shader {
    fn default() -> Self {
        Self::with_patience(Duration::MAX)
    }
}

impl Shader {
    /// Gives up on code that takes longer than this for one picture.
    pub fn with_patience(patience: Duration) -> Self {
        Self { patience, programs: Vec::new(), canvas: None, gpu: None }
    }

    /// Opens the device if it is new or lost, and brings the canvas to this moment.
    async fn prepare(
        &mut self,
        moment: &mut Moment<'_>,
        reads_source: bool,
    ) -> Result<(&Gpu, &Canvas, &mut Vec<Program>), CodeError> {
        let gpu = match self.gpu.take().filter(|gpu| !gpu.is_broken()) {
            Some(gpu) => gpu,
            None => {
                let programs = std::mem::take(&mut self.programs);
                self.canvas = None;
                let gpu = Gpu::open().await?;
                self.programs = programs.into_iter().map(|program| Program::new(&gpu, program.compiled)).collect();
                gpu
            }
        };
        let gpu = self.gpu.insert(gpu);
        let canvas = Canvas::at(gpu, self.canvas.take(), moment.size(), moment.tick())?;
        if reads_source {
            canvas.upload(gpu, moment.source());
        }
        Ok((gpu, self.canvas.insert(canvas), &mut self.programs))
    }

    async fn draw(&mut self, moment: &mut Moment<'_>, picture: Option<&mut Field>) -> Result<(), CodeError> {
        let (patience, reads_source) =
            (self.patience, self.programs.last().is_some_and(|program| program.compiled.reads_source));
        let (gpu, canvas, programs) = self.prepare(moment, reads_source).await?;
        let Some(program) = programs.last_mut() else { return Ok(()) };
        program.draw(gpu, canvas, moment, picture, patience).await
    }
}

impl Stage for Shader {
    async fn load(&mut self, code: &str, moment: &mut Moment<'_>) -> Result<(), CodeError> {
        let compiled = compile(code)?;
        let (gpu, canvas, programs) = self.prepare(moment, compiled.reads_source).await?;
        if gpu.is_llvmpipe && compiled.loops_in_all > MOST_SOFTWARE_LOOPS {
            let problem = format!(
                "this has {} loops once every call is written out, and the software graphics driver \
                 can compile only {MOST_SOFTWARE_LOOPS}; make the repeated calls from one loop",
                compiled.loops_in_all
            );
            return Err(in_code(code, [], problem));
        }
        let mut program = Program::new(gpu, compiled);
        program.try_out(gpu, canvas, moment).await?;
        programs.drain(..programs.len().saturating_sub(1));
        programs.push(program);
        Ok(())
    }

    fn unload(&mut self) {
        self.programs.clear();
        self.canvas = None;
    }

    fn has_program(&self) -> bool {
        !self.programs.is_empty()
    }

    fn has_feedback(&self) -> bool {
        self.programs.last().is_some_and(|program| program.compiled.reads_previous)
    }

    async fn run(&mut self, moment: &mut Moment<'_>, mut picture: Option<&mut Field>) -> Result<(), CodeError> {
        let mut result = self.draw(moment, picture.as_deref_mut()).await;
        // A lost device is seldom the code's fault, so it gets one more try on a new one.
        if result.is_err() && self.gpu.as_ref().is_some_and(Gpu::is_broken) {
            result = self.draw(moment, picture).await;
        }
        if result.is_err() {
            // What it left on the canvas must not count against the next program.
            self.programs.pop();
            self.canvas = None;
        }
        result
    }
}

#[cfg(test)]
mod tests {
    use effects::code::Pipeline;
    use effects::{Preset, Size};

    use super::*;

    /// Loses the device before every run.
    struct Unlucky(Shader);

    impl Stage for Unlucky {
        async fn load(&mut self, code: &str, moment: &mut Moment<'_>) -> Result<(), CodeError> {
            self.0.load(code, moment).await
        }

        fn unload(&mut self) {}

        fn has_program(&self) -> bool {
            self.0.has_program()
        }

        fn has_feedback(&self) -> bool {
            false
        }

        async fn run(&mut self, moment: &mut Moment<'_>, picture: Option<&mut Field>) -> Result<(), CodeError> {
            self.0.gpu.as_ref().unwrap().device.destroy();
            self.0.run(moment, picture).await
        }
    }

    #[test]
    #[ignore = "needs a graphics driver"]
    fn a_lost_device_is_rebuilt() {
        let preset = Preset::from_json(r#"{"effect": "blank", "code": ["fn pixel(p: vec2f) -> f32 { return 0.2; }"]}"#);
        let mut pipeline = Pipeline::new(&preset.unwrap(), Size::clamped(4, 2), Unlucky(Shader::default()));
        pollster::block_on(pipeline.load_code()).unwrap();
        for _ in 0..2 {
            assert_eq!(pollster::block_on(pipeline.field()).unwrap().indices(), [51; 8]);
        }
    }
}
