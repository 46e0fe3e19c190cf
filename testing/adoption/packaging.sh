# Sourced by .ci/adoption: checks of what was installed.

# The artifacts that the BOM lists.
libraries() {
  sed -n '/<dependencyManagement>/,/<\/dependencyManagement>/s|.*<artifactId>\(.*\)</artifactId>|\1|p' \
    "$root/integrations/bom/pom.xml"
}

check_jars() {
  local library file jar
  [ -n "$(libraries)" ] || fail 'the BOM lists nothing'
  for library in $(libraries); do
    file=io/firnid/$library/$version/$library-$version
    jar=$work/clone-repository/$file
    cmp "$work/checkout-repository/$file.jar" "$jar.jar" ||
      fail "$library is not reproducible, or the checkout has changes that are not committed"
    unzip -l "$jar-sources.jar" '*.java' >/dev/null || fail "$library has no sources"
    unzip -l "$jar-javadoc.jar" index.html >/dev/null || fail "$library has no Javadoc"
    unzip -l "$jar.jar" module-info.class >/dev/null || fail "$library declares no module"
  done
}

# brings_only ARTIFACT PATTERN...: all that a user gets with ARTIFACT, as group:artifact, must match a pattern.
brings_only() {
  local artifact=$1 project=$work/bare-$1 allowed
  shift
  cp -r "$root/testing/adoption/bare" "$project"
  maven "$project" "$dependency_plugin:list" -Dlibrary.version="$version" -Dlibrary.name="$artifact" -DoutputFile=list
  grep -oE '[^ :]+:[^ :]+:jar' "$project/list" | sed 's/:jar$//' >"$project/brought"
  grep -qx "io.firnid:$artifact" "$project/brought" || fail "$artifact is missing from its own list"
  allowed=$(libraries | sed 's/^/io.firnid:/' && printf '%s\n' org.jspecify:jspecify "$@")
  if grep -vxE "$allowed" "$project/brought"; then
    fail "$artifact brings the dependencies above to its users"
  fi
}

check_dependencies() {
  # The starter depends on every library but the two stores and the Liquibase change. The reader of spec files is not
  # the org.yaml:snakeyaml whose version Spring Boot and Liquibase choose.
  brings_only firnid-spring-boot-starter org.snakeyaml:snakeyaml-engine
  brings_only firnid-liquibase org.snakeyaml:snakeyaml-engine
  local clients_need=('io.netty:.*' 'com.google.(guava|errorprone|j2objc|code.findbugs):.*'
    org.checkerframework:checker-qual org.slf4j:slf4j-api)
  brings_only firnid-zookeeper "${clients_need[@]}" 'org.apache.curator:curator-(framework|client)' \
    'org.apache.zookeeper:zookeeper(-jute)?' org.apache.yetus:audience-annotations commons-io:commons-io
  brings_only firnid-etcd "${clients_need[@]}" 'io.etcd:jetcd-(core|api|common|grpc)' 'io.vertx:vertx-(core|grpc)' \
    'io.grpc:grpc-(api|context|core|grpclb|netty|protobuf|protobuf-lite|stub|util)' 'com.google.(protobuf|api.grpc):.*' \
    com.fasterxml.jackson.core:jackson-core dev.failsafe:failsafe io.perfmark:perfmark-api javax.annotation:javax.annotation-api
}
