# Sourced by .ci/adoption: does what the manual tells a user to do.

# blocks PAGE LANGUAGE: the code blocks in that language, one after the other. The page is named from the root.
blocks() {
  awk -v opening="\`\`\`$2" '$0 == opening { inside = 1; next } $0 == "```" { inside = 0 } inside' "$root/$1"
}

# quotes PAGE FILE: every line of FILE that sets a property stands in the page.
quotes() {
  local missing
  missing=$(grep -vxFf <(blocks "$1" properties) "$2" | grep -v '^quarkus\.\(http\|analytics\)' | grep . || true)
  [ -z "$missing" ] || fail "$1 lacks these lines of ${2##*/}: $missing"
}

# holds_blocks PAGE LANGUAGE FILE: every line of the page's blocks in that language stands in FILE, however indented.
holds_blocks() {
  local missing
  missing=$(blocks "$1" "$2" | sed 's/^ *//' | grep -vxFf <(sed 's/^ *//' "$3") || true)
  [ -z "$missing" ] || fail "${3##*/} lacks these lines of $1: $missing"
}

add_dependencies() {
  sed -i "/^  <dependencies>/r "<(blocks docs/getting-started.md xml) "$project/pom.xml"
}

# getting_started JAVA POSTGRES: the page's application passes its test, on an empty database and with no other setting.
getting_started() {
  use_repository checkout
  use_java "$1"
  new_project notes "$2"
  add_dependencies
  blocks docs/getting-started.md sql | diff - "$project/src/main/resources/db/migration/V1__Notes.sql"
  run_tests "$project" test -Dspring.datasource.url="$url"
}

# The guide's diffs name a file after "# " and have no line numbers, so git finds each hunk by its text.
follow_porting_guide() (
  add_dependencies
  cd "$project"
  blocks docs/porting.md sh | bash -eu
  blocks docs/porting.md diff | awk '
    /^# / { print "diff --git a/" $2 " b/" $2 }
    /^# .*\(new\)$/ { print "new file mode 100644\n--- /dev/null\n+++ b/" $2 "\n@@ -0,0 +1 @@"; next }
    /^# / { print "--- a/" $2 "\n+++ b/" $2; $0 = "@@" }
    $0 == "@@" { print "@@ -2 +2 @@"; next }
    { print $0 == "" ? " " : $0 }' | git apply --recount --unidiff-zero
)

# port JAVA POSTGRES: the library's tests pass before the guide, then on the database that it had, then twice on a new one.
port() {
  use_repository checkout
  use_java "$1"
  new_project library "$2"
  run_tests "$project" test -Dspring.datasource.url="$url"
  follow_porting_guide
  rm -r "$project/target"
  # Books repeats the inherited method only to put its authorisation check there.
  if grep -rnE '@(Native)?Query|ByPublicId\(PublicId' "$project/src" | grep -v '/Books.java:.* Optional<Book> findByPublicId('; then
    fail 'the ported project has a lookup of its own'
  fi
  run_tests "$project" test -Dspring.datasource.url="$url"
  sql "$2" postgres -c "DROP DATABASE \"$database\"" -c "CREATE DATABASE \"$database\""
  run_tests "$project" test -Dspring.datasource.url="$url"
  run_tests "$project" test -Dspring.datasource.url="$url"
}

# The JVM only dumps its threads on the signal that stops the other servers, so timeout kills it soon after.
exec_quarkus() {
  exec timeout --kill-after=30 600 "$JAVA_HOME/bin/java" $jvm_flags -Dquarkus.datasource.jdbc.url="$url" \
    -Dquarkus.http.port="$1" -jar "$project/target/quarkus-app/quarkus-run.jar"
}

# quarkus JAVA POSTGRES: the packaged application follows its firnid.* settings, and releases its lease when it stops.
quarkus() {
  use_repository checkout
  use_java "$1"
  new_project quarkus "$2"
  quotes docs/without-spring.md "$project/src/main/resources/application.properties"
  maven "$project" package -Dlibrary.version="$version"
  FIRNID_LEASE_DURATION=10m FIRNID_PORT=tcp://127.0.0.1:1 serve quarkus 'Listening on' exec_quarkus

  local orders=http://127.0.0.1:${server_ports[quarkus]}/orders placed id
  local held="SELECT namespace FROM firnid.leases WHERE expires_at > now() + interval '1 minute'"
  placed=$(curl -sfm 60 -X POST "$orders?customer=third")
  id=$(sql "$2" "$database" -c "SELECT firnid.public_id_text(public_id) FROM orders WHERE customer = 'third' AND id < 2 ^ 53")
  [ "$placed" = "{\"id\":\"$id\",\"customer\":\"third\"}" ] || fail "no order with a 53-bit key matches $placed"
  [ "$(curl -sfm 60 "$orders/$id")" = "$placed" ] || fail 'the order was not found by its public ID'
  [ "$(curl -sm 60 -o /dev/null -w '%{http_code}' "$orders/17")" = 404 ] || fail 'a malformed ID is not a 404'
  [ "$(sql "$2" "$database" -c "$held")" = shop ] || fail 'the lease does not follow the settings'

  stop_last_server
  [ -z "$(sql "$2" "$database" -c "$held")" ] || fail 'Quarkus stopped without releasing its lease'
}
