use std::sync::{Arc, Mutex, PoisonError, mpsc};

use futures_lite::future::block_on;

use super::{HeadlessError, error::device_failed};

/// A device with no window. `WGPU_BACKEND` and `WGPU_ADAPTER_NAME` choose the adapter.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// The device.
    pub device: wgpu::Device,
    /// The device's queue.
    pub queue: wgpu::Queue,
    /// The first error that wgpu raised since the last wait.
    fault: Arc<Mutex<Option<String>>>,
}

impl Gpu {
    /// Opens the best adapter with `wgpu::Limits::default()` and no optional feature.
    ///
    /// # Errors
    /// There is no adapter, or it cannot give those limits.
    pub fn new() -> Result<Self, HeadlessError> {
        Self::with(wgpu::Limits::default(), wgpu::Features::empty())
    }

    /// Opens the best adapter with these limits, and those of the `wanted` features that it has.
    ///
    /// # Errors
    /// There is no adapter, or it cannot give those limits.
    pub fn with(limits: wgpu::Limits, wanted: wgpu::Features) -> Result<Self, HeadlessError> {
        let adapter = find_adapter()?;
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("halofx"),
            required_limits: limits,
            required_features: adapter.features() & wanted,
            ..Default::default()
        };
        let (device, queue) =
            block_on(adapter.request_device(&descriptor)).map_err(device_failed)?;
        Ok(Self::from_device(device, queue))
    }

    /// Wraps a host's own device, and takes over its handler for uncaptured errors.
    pub fn from_device(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let fault = Arc::new(Mutex::new(None));
        let first_fault = fault.clone();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            first_fault
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .get_or_insert(error.to_string());
        }));
        Self { device, queue, fault }
    }

    /// The adapter's name, back end and driver.
    pub fn adapter(&self) -> String {
        let info = self.device.adapter_info();
        format!("{}, {}, {}", info.name, info.backend, info.driver_info)
    }

    /// Records into a new encoder, submits it, and waits until the device is idle.
    ///
    /// # Errors
    /// The error of `record`, or any that wgpu has raised since the last call.
    pub fn submit<T, E: Into<HeadlessError>>(
        &self,
        record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<T, E>,
    ) -> Result<T, HeadlessError> {
        let mut encoder = self
            .device
            .create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("halofx") });
        let recorded = record(&mut encoder);
        self.queue.submit([encoder.finish()]);
        self.wait()?;
        recorded.map_err(Into::into)
    }

    /// Maps part of a buffer for as long as `read` runs.
    pub(super) fn read<T>(
        &self,
        slice: wgpu::BufferSlice,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, HeadlessError> {
        let (sender, mapped) = mpsc::channel();
        slice.map_async(wgpu::MapMode::Read, move |result| drop(sender.send(result)));
        self.wait()?;
        mapped.recv().map_err(device_failed)?.map_err(device_failed)?;
        let value = read(&slice.get_mapped_range().map_err(device_failed)?);
        slice.buffer().unmap();
        Ok(value)
    }

    fn wait(&self) -> Result<(), HeadlessError> {
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(device_failed)?;
        let fault = self.fault.lock().unwrap_or_else(PoisonError::into_inner).take();
        fault.map_or(Ok(()), |fault| Err(device_failed(fault)))
    }
}

fn find_adapter() -> Result<wgpu::Adapter, HeadlessError> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    // halofx's kernels write its indirect arguments, so checking them would only cost a pass.
    descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    let instance = wgpu::Instance::new(descriptor.with_env());

    // wgpu's own helper panics when no name matches.
    let Some(wanted) = std::env::var("WGPU_ADAPTER_NAME").ok().filter(|name| !name.is_empty())
    else {
        let power_preference =
            wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        return block_on(instance.request_adapter(&options)).map_err(|_| HeadlessError::NoAdapter);
    };
    let mut adapters = block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    let found: Vec<String> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
    match found.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase())) {
        Some(index) => Ok(adapters.swap_remove(index)),
        None if found.is_empty() => Err(HeadlessError::NoAdapter),
        None => Err(HeadlessError::NoSuchAdapter { wanted, found }),
    }
}
