package io.verbena.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Links within the checkout. Those to other sites are not followed. */
class ManualLinksTest {
  @Test
  void everyLinkLeadsSomewhere() throws IOException {
    assertThat(Page.all().stream().flatMap(ManualLinksTest::brokenLinks)).isEmpty();
  }

  @Test
  void theReadmeLinksEveryPage() throws IOException {
    List<Page> pages = Page.all();
    Page readme = pages.getFirst();
    assertThat(pages.stream().skip(1).map(Page::path))
        .isNotEmpty()
        .isSubsetOf(links(readme).map(link -> target(readme, link)).toList());
  }

  @Test
  void aMissingFileOrAnchorIsFound(@TempDir Path folder) throws IOException {
    String text = "# `Two` words\n[a](#two-words) [b](#two) [c](b.md) ![d](a.md) ![e](e.svg)";
    Page page = Page.read(Files.writeString(folder.resolve("a.md"), text));
    assertThat(brokenLinks(page)).containsExactly("a.md: #two", "a.md: b.md", "a.md: e.svg");
  }

  private static Stream<String> brokenLinks(Page page) {
    return links(page)
        .filter(link -> !leadsSomewhere(page, link))
        .map(link -> page.name() + ": " + link);
  }

  private static boolean leadsSomewhere(Page page, URI link) {
    Path target = target(page, link);
    return Files.exists(target)
        && (link.getFragment() == null || Page.read(target).anchors().contains(link.getFragment()));
  }

  private static Stream<URI> links(Page page) {
    return Stream.concat(
            Page.find(page.document(), Link.class).stream().map(Link::getDestination),
            Page.find(page.document(), Image.class).stream().map(Image::getDestination))
        .map(URI::create)
        .filter(link -> !link.isAbsolute());
  }

  private static Path target(Page page, URI link) {
    return link.getPath().isEmpty()
        ? page.path()
        : page.path().resolveSibling(link.getPath()).normalize();
  }
}
