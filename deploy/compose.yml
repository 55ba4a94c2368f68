# Weir with Keycloak, for a trial on one machine. See docs/install.md.
name: weir

services:
  keycloak:
    image: quay.io/keycloak/keycloak:26.7.3
    command: [start-dev, --import-realm]
    environment:
      KC_HOSTNAME: http://localhost:8080
      KC_BOOTSTRAP_ADMIN_USERNAME: admin
      KC_BOOTSTRAP_ADMIN_PASSWORD: ${KEYCLOAK_ADMIN_PASSWORD:?Choose a password for Keycloak's administrator}
    ports:
      - 127.0.0.1:8080:8080
      - 127.0.0.1:8765:8765
    volumes:
      - keycloak:/opt/keycloak/data
      - ./keycloak:/opt/keycloak/data/import:ro

  weir:
    build: ..
    init: true
    # In Keycloak's network, localhost:8080 is the issuer for Weir as it is for the browser.
    network_mode: service:keycloak
    environment:
      WEIR_OIDC_ISSUER: http://localhost:8080/realms/weir
      WEIR_OIDC_CREATE_USERS: "true"
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    volumes:
      - workspace:/workspace

volumes:
  keycloak:
  workspace:
