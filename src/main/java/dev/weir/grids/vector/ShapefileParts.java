package dev.weir.grids.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/// The files that together are a Shapefile, in a folder or in a zip.
@FunctionalInterface
interface ShapefileParts {
  int LARGEST_TEXT = 1 << 16;

  /// The part with this extension, in either letter case, if there is one.
  Optional<InputStream> open(String extension) throws IOException, InterruptedException;

  default Features read(Intake intake) throws IOException, InterruptedException {
    try (InputStream shapes = required("shp");
        InputStream records = required("dbf")) {
      return Shapefile.read(shapes, new Dbase(records, text("cpg"), intake), text("prj"), intake);
    }
  }

  /// Nothing is unpacked to disk, and the intake bounds what is read.
  static Features readZipped(Path archive, Optional<String> layer, Intake intake)
      throws IOException, InterruptedException {
    // Names that are not marked as UTF-8 may be in any encoding, and this one takes every byte.
    try (ZipFile zip = new ZipFile(archive.toFile(), StandardCharsets.ISO_8859_1)) {
      List<String> layers =
          zip.stream()
              .map(ZipEntry::getName)
              .filter(name -> name.matches("(?i)(.*/)?[^./][^/]*\\.shp"))
              .map(name -> name.substring(0, name.length() - ".shp".length()))
              .toList();

      String stem = Layers.choose(layers, name -> name.replaceFirst(".*/", ""), layer, intake);
      ShapefileParts parts =
          extension -> {
            Optional<? extends ZipEntry> entry =
                zip.stream()
                    .filter(each -> each.getName().equalsIgnoreCase(stem + "." + extension))
                    .findFirst();
            return entry.isEmpty()
                ? Optional.empty()
                : Optional.of(new BufferedInputStream(zip.getInputStream(entry.get())));
          };
      return parts.read(intake);
    } catch (ZipException _) {
      throw new Malformed("it is no zip that can be read, or is encrypted");
    }
  }

  private InputStream required(String extension) throws IOException, InterruptedException {
    return open(extension)
        .orElseThrow(() -> new Malformed("its .%s file is not beside it", extension));
  }

  private Optional<String> text(String extension) throws IOException, InterruptedException {
    try (InputStream in = open(extension).orElseGet(InputStream::nullInputStream)) {
      String text = new String(in.readNBytes(LARGEST_TEXT), UTF_8).replace("\uFEFF", "").strip();
      if (in.read() >= 0) {
        throw new Malformed("its .%s file is absurdly long", extension);
      }
      return Optional.of(text).filter(each -> !each.isEmpty());
    }
  }
}
