package app.coffer.format.tree;

import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.api.Name;
import app.coffer.fs.Attributes;
import org.jspecify.annotations.Nullable;

/** Moves the usual file into a batch of the trash, with no more calls on the disk than removing it would take. */
record Discards(Ciphertext disk, ContentFolders contents, Nodes nodes, NodeAttributes attributes) {

    /**
     * Nothing is looked up in the batch. A name there holds its microsecond, so no placeholder or conflicted copy has it,
     * and the disk refuses one that is taken.
     */
    @Nullable
    Attributes discard(FolderNode folder, Name name, FolderNode batch, Name keptName, Runnable whenGone)
            throws FsException {
        var stored = folder.storedName(name);
        var kept = batch.storedName(keptName);
        if (stored.isShortened() || kept.isShortened()) {
            return null;
        }
        try (var _ = FolderLock.toChange(folder, batch);
                var origin = contents.find(folder);
                var target = contents.find(batch)) {
            var stat = origin == null ? null : origin.folder().stat(stored.node());
            if (origin == null || target == null || stat == null || stat.kind() != Kind.FILE || stat.links() > 1) {
                return null;
            }
            var from = new Place(folder, name, EntryFile.regular(Kind.FILE, origin.path(), stored));
            var to = new Place(batch, keptName, EntryFile.regular(Kind.FILE, target.path(), kept));
            var found = new Lookups.Found(nodes.leaf(from, stat), from, stat);
            var was = attributes.of(found);
            nodes.notes().intend(from);
            nodes.notes().intend(batch, keptName);
            if (!origin.folder().renameIfFree(stored.node(), target.folder(), kept.node())) {
                return null;
            }
            nodes.moved(found.node(), from, to);
            whenGone.run();
            nodes.notes().moved(found, to);
            return was;
        }
    }
}
