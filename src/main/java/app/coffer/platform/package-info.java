/**
 * What differs by operating system: standard folders, system calls, mounts and other programs. It knows nothing of
 * vaults. Start at {@link app.coffer.platform.Environment} for folders, {@link app.coffer.platform.NativeCall} for system
 * calls, and {@link app.coffer.platform.Keychain} or {@link app.coffer.platform.Absence} for a desktop's services.
 */
@NullMarked
package app.coffer.platform;

import org.jspecify.annotations.NullMarked;
