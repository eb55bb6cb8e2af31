package app.coffer.storage;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.os.Xattrs;
import app.coffer.os.syscalls.Libc;
import app.coffer.os.syscalls.NativeCall;
import app.coffer.os.syscalls.Syscall;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The extended attributes of a name in a folder or, without a name, of an open file. No link is followed. */
record LinuxXattrs(int descriptor, @Nullable String entry) implements Xattrs {
    /** The kernel's limit, both for a value and for all names together. */
    private static final int MAX_BYTES = 64 * 1024;

    private static final int XATTR_CREATE = 1;
    private static final int XATTR_REPLACE = 2;

    @Override
    public List<String> names() throws FsException {
        try (var call = NativeCall.begin()) {
            var which = entry == null ? Syscall.FLISTXATTR : Syscall.LLISTXATTR;
            long subject = subject(call);
            // Most files have none, and the kernel allocates as much as it is offered.
            if (Libc.check(call.call(which, subject, 0)) == 0) {
                return List.of();
            }
            var buffer = call.memory(MAX_BYTES);
            long length = Libc.check(call.call(which, subject, buffer.address(), MAX_BYTES, 0, 0));
            return length == 0
                    ? List.of()
                    : List.of(new String(buffer.asSlice(0, length - 1).toArray(JAVA_BYTE), UTF_8).split("\0", -1));
        }
    }

    @Override
    public byte[] get(String name) throws FsException {
        try (var call = NativeCall.begin()) {
            var buffer = call.memory(MAX_BYTES);
            var which = entry == null ? Syscall.FGETXATTR : Syscall.LGETXATTR;
            long length = Libc.check(call.call(which, subject(call), call.text(name), buffer.address(), MAX_BYTES, 0));
            return buffer.asSlice(0, length).toArray(JAVA_BYTE);
        }
    }

    @Override
    public void set(String name, byte[] value, Precondition precondition) throws FsException {
        if (value.length > MAX_BYTES) {
            throw new FsException(Errno.NO_SPACE);
        }
        int flags = switch (precondition) {
            case NONE -> 0;
            case ABSENT -> XATTR_CREATE;
            case PRESENT -> XATTR_REPLACE;
        };
        try (var call = NativeCall.begin()) {
            var buffer = call.memory(value.length).copyFrom(MemorySegment.ofArray(value));
            var which = entry == null ? Syscall.FSETXATTR : Syscall.LSETXATTR;
            Libc.check(call.call(which, subject(call), call.text(name), buffer.address(), value.length, flags));
        }
    }

    @Override
    public void remove(String name) throws FsException {
        try (var call = NativeCall.begin()) {
            var which = entry == null ? Syscall.FREMOVEXATTR : Syscall.LREMOVEXATTR;
            Libc.check(call.call(which, subject(call), call.text(name)));
        }
    }

    /** Before Linux 6.13 no call takes a folder's descriptor and a name. */
    private long subject(NativeCall call) {
        return entry == null ? descriptor : call.text("/proc/self/fd/" + descriptor + "/" + entry);
    }
}
