package app.coffer.fs.encrypted;

import app.coffer.fs.Name;
import app.coffer.fs.TreePath;
import java.util.ArrayList;

/** Where an entry lies: as the drive shows it, and on disk. */
record Place(FolderNode parent, Name name, Carrier carrier) implements KeptPlace {
    @Override
    public Place unpack() {
        return this;
    }

    /** This place once it has been exchanged with that carrier's. */
    Place holding(Carrier other) {
        return other.kind() == carrier.kind()
                ? this
                : new Place(parent, name, new Carrier(other.kind(), carrier.content(), carrier.node(), other.inner()));
    }

    TreePath path() {
        var names = new ArrayList<Name>();
        for (var place = this; place != null; place = place.parent.place()) {
            names.add(place.name);
        }
        return new TreePath(names.reversed());
    }
}
