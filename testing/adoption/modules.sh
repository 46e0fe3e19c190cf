# Sourced by .ci/adoption: runs applications on the module path.

# plain_module HIBERNATE FLYWAY JAVA POSTGRES: the project plain as a module, with its libraries on the module path.
plain_module() {
  use_repository checkout
  use_java "$3"
  new_project plain "$4"
  cp -r "$root/testing/adoption/plain-module/." "$project"
  maven "$project" package "$dependency_plugin:copy-dependencies" -Dmaven.test.skip -DincludeScope=runtime \
    -DoutputDirectory=lib -Dlibrary.version="$version" -Dhibernate.version="$1" -Dflyway.version="$2"
  # Two of Hibernate's libraries fail as modules: one requires CDI, and the other forgets to require java.logging.
  mkdir "$project/class-path"
  mv "$project"/lib/{jakarta.transaction-api,jboss-logging}-*.jar "$project/class-path"
  # Hibernate and Flyway have no descriptors, so nothing requires the modules that they need.
  quietly "$JAVA_HOME/bin/java" $jvm_flags -p "$project/target/plain-1.jar:$project/lib" --add-modules ALL-MODULE-PATH \
    -cp "$project/class-path/*" -m com.example.shop/com.example.shop.Shop "$url"
  [ "$(sql "$4" "$database" -c 'SELECT count(*) FROM orders WHERE id > 2 ^ 53 AND public_id IS NOT NULL')" = 3 ] ||
    fail 'the two old orders and the new one do not all have Snowflake keys and public IDs'
  [ "$(sql "$4" "$database" -c 'SELECT count(*) FROM firnid.leases')" = 1 ] || fail 'no machine ID was leased'
}

# spring_module BOOT JAVA POSTGRES: the project spring as a module. Maven leaves on the class path what no module requires,
# such as the driver, the pool, the actuator and the clients of etcd and ZooKeeper.
spring_module() {
  use_repository checkout
  use_java "$2"
  new_project spring "$3" "$1"
  cp -r "$root/testing/adoption/spring-module/." "$project"
  run_tests "$project" test -Dlibrary.version="$version" -Dspring.datasource.url="$url" \
    -Detcd.url="http://127.0.0.1:${server_ports[etcd]}"
  local name
  for name in core spring-boot-starter etcd zookeeper; do
    grep -q "\"jdk.module.path\" value=\"[^\"]*/firnid-$name-" "$project"/target/surefire-reports/TEST-*.xml ||
      fail "firnid-$name was not on the module path"
  done
}
