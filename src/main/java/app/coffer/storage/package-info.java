/**
 * The disk under a vault, as handles on folders and files. It knows nothing of encryption, and it is the seam at which
 * tests inject faults.
 *
 * <p>It opens and changes nothing through a link inside the vault folder, and checks what kind of thing it has opened. Two implementations
 * pass one contract test: system calls on Linux, and NIO elsewhere. Start at {@link app.coffer.storage.StoredFolder}.
 */
@NullMarked
package app.coffer.storage;

import org.jspecify.annotations.NullMarked;
