package app.coffer.format.tree;

import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.format.DirectoryId;
import app.coffer.format.Layout;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the content folders of the trash's batches. One thread uses it at a time. */
final class TrashBatches {
    private final Ciphertext disk;
    private final EntryFile trash;

    /** By their nodes. A batch's name is never used again, so its ID is read once. */
    private Map<String, String> known = Map.of();

    TrashBatches(Ciphertext disk) {
        this.disk = disk;
        trash = EntryFile.regular(
                Kind.FOLDER,
                disk.names().contentFolder(DirectoryId.ROOT),
                disk.names().encrypt(Layout.TRASH_FOLDER, DirectoryId.ROOT));
    }

    /** It leaves out what cannot be read. */
    Set<String> contentFolders() {
        var found = new HashMap<String, String>();
        try {
            var content = disk.names().contentFolder(disk.readId(trash));
            for (var child : disk.list(content)) {
                var batch = child.kind() == Kind.FOLDER ? contentOf(content, child.name()) : null;
                if (batch != null) {
                    found.put(child.name(), batch);
                }
            }
        } catch (FsException _) {
            // There is no trash yet, or it cannot be read.
        }
        known = found;
        return Set.copyOf(found.values());
    }

    private @Nullable String contentOf(String trashContent, String node) {
        var content = known.get(node);
        try {
            return content != null
                    ? content
                    : disk.names()
                            .contentFolder(
                                    disk.readId(new EntryFile(Kind.FOLDER, trashContent, node, Layout.FOLDER_FILE)));
        } catch (FsException _) {
            return null;
        }
    }
}
