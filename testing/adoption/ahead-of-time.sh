# Sourced by .ci/adoption: builds a contract-first application with no database, then runs what was built.

# train JVM_ARGUMENTS...: a run of $project that ends once its beans are made, with no server at the database's address.
train() {
  quietly "$JAVA_HOME/bin/java" $jvm_flags -Dspring.context.exit=onRefresh -Dspring.profiles.active=offline \
    -Dspring.datasource.url=jdbc:postgresql://127.0.0.1:1/none "$@" -jar "$project/app/contract-1.jar"
}

exec_clinic() {
  exec timeout --kill-after=30 600 "$JAVA_HOME/bin/java" $jvm_flags -Xshare:on -XX:SharedArchiveFile="$project/app.jsa" \
    -Dspring.aot.enabled=true -Dspring.datasource.url="$url" -Dserver.port="$1" -jar "$project/app/contract-1.jar"
}

# contract BOOT JAVA POSTGRES
contract() {
  use_repository checkout
  use_java "$2"
  new_project contract "$3" "$1"
  quotes docs/spring-boot.md "$project/src/main/resources/application-offline.properties"
  holds_blocks testing/adoption/contract/README.md xml "$project/pom.xml"
  holds_blocks testing/adoption/contract/README.md yaml "$project/src/main/resources/openapi.yaml"
  # Only the tests are told where the database is.
  maven "$project" package -DfailIfNoTests -Dlibrary.version="$version" \
    -DargLine="$jvm_flags -Dspring.datasource.url=$url"
  grep -E 'Tests run: .*Skipped: [0-9]+$' "$work/output"
  ran_on "$2" "spring-boot-$1.jar"
  grep -rqF io.firnid.hibernate.internal.named.package-info "$project/target/classes/META-INF/native-image" ||
    fail "the native image's configuration lacks Firnid's hints"

  quietly "$JAVA_HOME/bin/java" -Djarmode=tools -jar "$project/target/contract-1.jar" extract --destination "$project/app"
  local export=-Dspring.jpa.properties.jakarta.persistence.schema-generation.scripts
  train -XX:ArchiveClassesAtExit="$project/app.jsa" $export.action=create $export.create-target="$project/schema.sql"
  grep -q 'create table pet .*public_id uuid' "$project/schema.sql" || fail 'the schema was not exported'

  sql "$3" postgres -c "DROP DATABASE \"$database\"" -c "CREATE DATABASE \"$database\""
  serve clinic 'Started Clinic' exec_clinic
  local owner pet id
  owner=$(sql "$3" "$database" -c 'SELECT firnid.public_id_text(public_id) FROM owner WHERE id = 1')
  pet=$(curl -sfm 60 -H 'Content-Type: application/json' -d "{\"name\": \"Rosy\", \"ownerId\": \"$owner\"}" \
    "http://127.0.0.1:${server_ports[clinic]}/pets")
  id=$(sql "$3" "$database" -c "SELECT firnid.public_id_text(public_id) FROM pet WHERE name = 'Rosy' AND id > 2 ^ 59")
  [[ $pet == *"\"id\":\"$id\""* ]] || fail "the application that was built ahead of time stored no such pet as $pet"
  stop_last_server
}
