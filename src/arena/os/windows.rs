//! Job objects, which end their processes when the last handle closes.
#![allow(unsafe_code)]

use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, ChildStdout, Command};
use std::time::Duration;

use windows_sys::Win32::Foundation::INVALID_HANDLE_VALUE;
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, OpenThread, ResumeThread, THREAD_SUSPEND_RESUME,
};

/// A process and all that it starts.
pub(in crate::arena) struct Family(OwnedHandle);

impl Family {
    /// The processes also die with this one, however it ends.
    pub fn spawn(command: &mut Command) -> std::io::Result<(Child, Self)> {
        // SAFETY: null asks for no security attributes and no name.
        let job = unsafe { CreateJobObjectW(std::ptr::null(), std::ptr::null()) };
        if job.is_null() {
            return Err(std::io::Error::last_os_error());
        }
        // SAFETY: the handle is new and valid, and nothing else owns it.
        let family = Self(unsafe { OwnedHandle::from_raw_handle(job) });
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        // Its own group, so that Ctrl-C is not taken for the engine's crash. Suspended, so that it
        // starts no child before it is in the job.
        let mut child = command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_SUSPENDED).spawn()?;
        // SAFETY: both handles are open, and `limits` has the type and the size that the class names.
        // If these fail, as inside an old system's own job, `Child::kill` still ends the first process.
        unsafe {
            SetInformationJobObject(
                job,
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            );
            AssignProcessToJobObject(job, child.as_raw_handle());
        }
        if let Err(error) = resume(&child) {
            let _ = child.kill();
            let _ = child.wait();
            return Err(error);
        }
        Ok((child, family))
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open for as long as `self` lives.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }

    pub fn has_ended(&self, child: &mut Child) -> bool {
        !matches!(child.try_wait(), Ok(None))
    }

    /// The first process's peak working set in bytes, which is what Piskvork measures.
    pub fn peak_memory(&self, child: &Child) -> Option<u64> {
        let mut counters = PROCESS_MEMORY_COUNTERS::default();
        // SAFETY: the handle is open, and `counters` has the size that is passed.
        let known = unsafe {
            K32GetProcessMemoryInfo(child.as_raw_handle(), &raw mut counters, size_of_val(&counters) as u32)
        };
        (known != 0).then_some(counters.PeakWorkingSetSize as u64)
    }
}

/// Starts the one thread of a suspended process. The standard library does not give its handle.
fn resume(child: &Child) -> std::io::Result<()> {
    // SAFETY: this takes no pointer.
    let snapshot = unsafe { CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0) };
    if snapshot == INVALID_HANDLE_VALUE {
        return Err(std::io::Error::last_os_error());
    }
    // SAFETY: the handle is new and valid, and nothing else owns it.
    let snapshot = unsafe { OwnedHandle::from_raw_handle(snapshot) };
    let mut entry = THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..Default::default() };
    // SAFETY: the snapshot is open, and `entry` states its own size.
    let mut is_listed = unsafe { Thread32First(snapshot.as_raw_handle(), &raw mut entry) } != 0;
    while is_listed && entry.th32OwnerProcessID != child.id() {
        // SAFETY: as for the first thread.
        is_listed = unsafe { Thread32Next(snapshot.as_raw_handle(), &raw mut entry) } != 0;
    }
    // SAFETY: this takes no pointer.
    let thread = is_listed.then(|| unsafe { OpenThread(THREAD_SUSPEND_RESUME, 0, entry.th32ThreadID) });
    let thread = thread.filter(|thread| !thread.is_null()).ok_or_else(std::io::Error::last_os_error)?;
    // SAFETY: the handle is new and valid, and nothing else owns it.
    let thread = unsafe { OwnedHandle::from_raw_handle(thread) };
    // SAFETY: the handle is open, with the right to resume.
    match unsafe { ResumeThread(thread.as_raw_handle()) } {
        u32::MAX => Err(std::io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// No process can leave its job, so killing the family always ends a read.
pub(in crate::arena) fn is_readable(_output: &ChildStdout, _patience: Duration) -> bool {
    true
}
