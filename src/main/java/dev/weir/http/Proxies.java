package dev.weir.http;

import com.google.common.base.Ascii;
import com.google.common.net.InetAddresses;
import jakarta.servlet.http.HttpServletRequest;
import java.net.InetAddress;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The proxies whose word Weir takes for how a client reached them. Anyone else's `X-Forwarded`
/// headers are ignored.
record Proxies(List<Network> trusted) {
  /// The addresses that share their first `bits` with `address`.
  record Network(InetAddress address, int bits) {
    private static final Pattern CIDR = Pattern.compile("([^/]+)(?:/(\\d{1,3}))?");

    static Network parse(String text) {
      Matcher network = CIDR.matcher(text);
      if (network.matches() && InetAddresses.isInetAddress(network.group(1))) {
        InetAddress address = InetAddresses.forString(network.group(1));
        int bits = network.group(2) == null ? length(address) : Integer.parseInt(network.group(2));
        if (bits <= length(address)) {
          return new Network(address, bits);
        }
      }
      throw new IllegalArgumentException("addresses or networks, such as 10.0.0.7 or 10.0.0.0/8");
    }

    boolean contains(InetAddress other) {
      return length(other) == length(address)
          && InetAddresses.toBigInteger(address).xor(InetAddresses.toBigInteger(other)).bitLength()
              <= length(address) - bits;
    }

    private static int length(InetAddress address) {
      return address.getAddress().length * Byte.SIZE;
    }
  }

  /// The name, without a port, that the client asked a trusted proxy for.
  Optional<String> host(HttpServletRequest request) {
    return forwarded(request, "X-Forwarded-Host").map(host -> host.replaceFirst(":\\d+$", ""));
  }

  /// Whether a trusted proxy says that the client came without TLS.
  boolean cameUnencrypted(HttpServletRequest request) {
    return forwarded(request, "X-Forwarded-Proto").filter("http"::equals).isPresent();
  }

  /// A proxy may append to what its client sent, so only the last value is its own.
  private Optional<String> forwarded(HttpServletRequest request, String header) {
    if (trusted.isEmpty()) {
      return Optional.empty();
    }
    InetAddress peer = InetAddress.ofLiteral(request.getRemoteAddr());
    String values = String.join(",", Collections.list(request.getHeaders(header)));
    return Optional.of(Ascii.toLowerCase(values.substring(values.lastIndexOf(',') + 1).strip()))
        .filter(
            value ->
                !value.isEmpty() && trusted.stream().anyMatch(network -> network.contains(peer)));
  }
}
